"""How pleasant and how stirring words are."""
