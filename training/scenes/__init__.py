"""Training the scene segmenter."""
