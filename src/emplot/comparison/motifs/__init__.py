"""The motif repertoire of a corpus: its kinds of character, speech and event, and its recurring sequences."""
