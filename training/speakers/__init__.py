"""Training the ranker of speakers and addressees."""
