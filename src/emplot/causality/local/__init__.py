"""The default engine, which needs no language model."""
