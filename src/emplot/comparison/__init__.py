"""Distances, neighbours, motifs and experiments over many plots."""
