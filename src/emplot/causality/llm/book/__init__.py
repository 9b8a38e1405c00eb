"""A language model's understanding of a whole book: notes on each passage first, and then the book as one."""
