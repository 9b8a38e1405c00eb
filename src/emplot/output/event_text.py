"""The words in which an event is shown. One that the book does not tell is always marked as inferred."""

from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.output.citation import quotation
from emplot.output.redaction import has_wording

MARK = "(inferred)"


def marked_text(event: Event) -> str:
    """The event's text, marked if it is inferred. The mark comes first, so that it outlasts any shortening."""
    return f"{MARK} {event.text}" if event.inferred else event.text


def inference_note(plot: Plot, event: Event) -> str | None:
    """A line that quotes the passage from which the event was inferred. None for an event that is told."""
    if not event.inferred or event.start is None or not has_wording(plot):
        return None
    return f"Inferred from: {quotation(plot, event.start, event.end)}"


def event_paragraphs(plot: Plot, event: Event) -> list[str]:
    """The event, then any passage that it was inferred from, then what it turns down if it is a decision."""
    alternative = event.not_chosen and f"Not chosen: {event.not_chosen}"
    return [marked_text(event), *filter(None, (inference_note(plot, event), alternative))]
