"""A user's corrections to events, links and the story's world, from `edits.toml`. They name passages, never ids."""
