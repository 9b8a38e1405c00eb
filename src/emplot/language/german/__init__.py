"""German grammar."""
