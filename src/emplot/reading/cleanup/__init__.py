"""Removes from a draft what printing and transcribing have added, and repairs its paragraphs."""
