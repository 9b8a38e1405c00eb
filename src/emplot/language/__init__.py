"""The parser, the encoder, and what is true of one language only.

A `Language` describes a language. Each is defined in a folder of its own, such as `english`, and `get_language` finds
it by its code. Code outside those folders asks the object, and never which language it is.
"""

from emplot.language.definition import Language, get_language

__all__ = ["Language", "get_language"]
