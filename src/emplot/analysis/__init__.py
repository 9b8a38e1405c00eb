"""One book from end to end: its settings, the stages in order, and its folder."""
