"""English grammar."""
