"""Where files go, and how they are written whole."""
