"""The release of emplot."""

__version__ = "0.1.0"
