"""A book's parts: its title page, its chapters, and the paratext around the story."""
