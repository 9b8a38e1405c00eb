"""The labelled data, and the measures of emplot's accuracy on it."""
