"""Reading any file of a user's: its bytes, its characters, and the rows of a table."""
