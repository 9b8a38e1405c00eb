"""Speech, cast, scenes, presence, actions and affect."""
