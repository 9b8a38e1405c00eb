"""Events, their classes, and the five passes that link them."""
