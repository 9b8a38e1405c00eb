"""The tasks of `python -m evaluation`. Each is a module whose `measure` takes a `Runner` and returns a `Table`."""
