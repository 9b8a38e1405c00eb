"""Many books: finding, resuming and distributing them."""
