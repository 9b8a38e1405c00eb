"""What emplot raises. Each message is one line that names the file, the cause and what to do next."""


class EmplotError(Exception):
    """The base of every error that a user can mend."""


class InputError(EmplotError):
    """A book, a cast file or another file of the user's cannot be used."""


class OutputError(EmplotError):
    """A result cannot be written."""


class ModelError(EmplotError):
    """A model is missing and cannot be fetched, or a language model's server cannot be used."""


class AnswersPending(EmplotError):
    """Requests for a language model were written to a batch folder, and their answers are not there yet."""

    requests: tuple[str, ...] = ()
    """What one book waits for, as lines of a batch file."""
