"""Taking out of a draft what printing and transcribing have put in, and mending its paragraphs."""
