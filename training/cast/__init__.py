"""Training the probes and the ranker that find the cast: python -m training.cast"""
