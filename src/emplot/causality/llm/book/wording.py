"""A model's words, cut to size."""

from emplot.causality.llm.request import worded

# Characters.
LONGEST_EVENT, LONGEST_NAME, LONGEST_REMARK, LONGEST_SUMMARY = 300, 60, 120, 900


def as_sentence(text: str) -> str:
    """A model's event as one sentence with its full stop; empty if it has no letter."""
    if not (line := worded(text, LONGEST_EVENT)):
        return ""
    return line[0].upper() + line[1:] + ("." if line[-1].isalnum() else "")
