"""Training the local causal engine."""
