"""cast.toml: writing a cast for a reader to correct, reading the corrections, and applying them."""
