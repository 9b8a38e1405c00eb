"""Training the models of warmth and of relations."""
