"""Long sentences, cut for a picture."""

_OPENING_MARKS = {"”": "“", "“": "„", "«": "»", "»": "«", '"': '"'}


def shortened(text: str, length: int) -> str:
    """At most about `length` letters, cut between words and with an ellipsis. A quotation keeps its closing mark."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    kept = line[:length].rsplit(" ", 1)[0].rstrip(",;:")
    is_open = line[-1] in _OPENING_MARKS and _OPENING_MARKS[line[-1]] in kept
    return f"{kept}…{line[-1] * is_open}"
