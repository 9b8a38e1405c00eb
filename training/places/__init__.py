"""Training the probes and trees that choose each scene's place."""
