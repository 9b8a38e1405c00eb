"""Read a story or a novel, and show its plot."""
