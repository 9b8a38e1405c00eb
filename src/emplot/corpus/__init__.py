"""Many books: finding them, analysing them into one folder, and querying that folder."""
