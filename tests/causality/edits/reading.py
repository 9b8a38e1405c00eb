"""What the tests of edits ask of a plot."""


def passages(plot):
    return {event.text: plot.text[event.start : event.end] for event in plot.events}


def tells(plot, words):
    """The events whose passage holds the words."""
    return [event for event in plot.events if words in plot.text[event.start : event.end]]


def is_linked(plot, cause, effect, origin=None):
    """Whether a link joins events whose passages hold these words."""
    causes, effects = ({event.id for event in tells(plot, words)} for words in (cause, effect))
    links = [link for link in plot.links if link.kind == "causal" and origin in (None, link.origin)]
    return any(link.cause in causes and link.effect in effects for link in links)
