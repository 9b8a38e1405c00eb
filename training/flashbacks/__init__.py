"""Training the classifier of flashbacks, and the estimate of how far one reaches back."""
