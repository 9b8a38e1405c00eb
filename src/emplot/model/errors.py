"""What emplot raises. Each message is one line that names the file, the cause and what to do next."""


class EmplotError(Exception):
    """The base class of the errors that a user can mend. The message names the file, the cause and what to do."""


class InputError(EmplotError):
    """An argument, a book, a cast file or another file of the user's cannot be used."""


class OutputError(EmplotError):
    """A result cannot be written, or would replace another book's result or a file of the user's."""


class TargetTaken(OutputError):
    """The file that the user named for a result holds something that must not be replaced."""


class ModelError(EmplotError):
    """A model is missing and cannot be fetched, or a language model's server cannot be used."""


class AnswersPending(EmplotError):
    """Requests for a language model were written to a batch folder, and their answers are not there yet.

    Raised with `llm="batch:DIR"`. Put the answers into that folder, and make the same call again.
    """

    requests: tuple[str, ...] = ()
    """What one book waits for, as lines of a batch file."""


def describe_error(error: Exception) -> str:
    """A message of one line for an exception that is not an `EmplotError`."""
    if isinstance(error, MemoryError):
        return "ran out of memory. Close other programs, or use --jobs 1 or --chapters."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'a file'} cannot be used ({error.strerror})."
    cause = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
    return f"emplot failed ({cause}). Please report this; EMPLOT_DEBUG=1 shows where it happened."
