"""The emplot command."""
