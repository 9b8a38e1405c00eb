"""What the storyline's band of tellers shows, in the report and in the SVG export."""

from emplot.model.plot import Plot
from emplot.model.story import Telling


def drawn_tellings(plot: Plot) -> list[Telling]:
    """The tellings in the order of the text, outer before inner. Empty if an impersonal narrator tells everything."""
    if all(telling.teller is None and telling.level == 1 for telling in plot.tellings):
        return []
    return sorted(plot.tellings, key=lambda telling: (telling.start, telling.level))


def teller_name(plot: Plot, telling: Telling) -> str:
    nobody = "an impersonal narrator" if telling.level == 1 else "an unnamed teller"
    return next((who.name for who in plot.characters if who.id == telling.teller), nobody)
