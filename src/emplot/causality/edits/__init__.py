"""A user's corrections to events and links, from `edits.toml`. Each names a passage of the book, never an id."""
