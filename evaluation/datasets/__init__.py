"""Readers of the data folder and of `evaluation/labels`. docs/data.md describes both."""
