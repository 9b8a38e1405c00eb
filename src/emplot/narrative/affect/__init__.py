"""The valence and arousal of words: predicted, or read from a user's list of norms."""
