"""The temporal graph and its centralities."""
