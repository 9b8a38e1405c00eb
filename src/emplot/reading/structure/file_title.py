"""A title for a book that states none, made of its file's name."""

import re

_HYPHEN = re.compile(r"(?<!\d)-|-(?!\d)")  # Not that of a date or a range.


def title_from_name(name: str, content: str) -> str:
    """`the_fox-and-the-crow` becomes "The Fox and the Crow" if the text writes Fox and Crow, and never fox or crow.

    A name with spaces keeps its hyphens, and one with capitals its case. A code such as `pg1234` stays as it is.
    """
    is_slug = " " not in name and (name.islower() or len(_HYPHEN.findall(name)) > 1)
    words = (_HYPHEN.sub(" ", name) if is_slug else name).replace("_", " ").split()
    if not name.islower():
        return " ".join(words) or name
    written = set(re.findall(r"\w+", content))
    within_sentences = set(re.findall(r"(?<=[\w,])\s(\w+)", content))
    for number, word in enumerate(words):
        is_proper = word.capitalize() in within_sentences and word not in written
        if word.isalpha() and (number == 0 or is_proper):
            words[number] = word.capitalize()
    return " ".join(words)
