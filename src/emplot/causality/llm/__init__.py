"""The engine that asks a language model, on a server or through batch files."""
