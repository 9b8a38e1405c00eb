"""Training the tagger of speech, thought and writing."""
