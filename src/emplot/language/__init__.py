"""The parser, the encoder, and what is true of one language only."""
