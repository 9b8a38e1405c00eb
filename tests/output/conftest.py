"""A small plot whose every value is known, its hostile twin, and a browser that tolerates no error and no request."""

from dataclasses import replace
from pathlib import Path

import pytest

import emplot

HOSTILE = (
    """=1+1 </script><img src="x.png" onerror="window.hacked=1"> <!-- "a" 'b' {{ 7*7 }} ${x} `c` \\N &lt; ]]> a|b,c;"""
)


@pytest.fixture(scope="session")
def version_1_file() -> Path:
    """Written by the first release. Every later one must open it, so it is never written again."""
    return Path(__file__).with_name("plot-version-1.json")


@pytest.fixture(scope="session")
def purse(version_1_file) -> emplot.Plot:
    """Anna hides Peter's purse, so he cannot pay the miller; she confesses. Two chapters, four scenes, eight events.

    Present: Anna; Anna and Peter; Peter and the miller; all three. Gretel is in the cast, but in no scene.
    """
    return emplot.load(version_1_file)


@pytest.fixture(scope="session")
def told(purse) -> emplot.Plot:
    """An impersonal narrator tells the first chapter and Anna the second, in which Peter tells what Gretel told."""
    tellings = (
        emplot.Telling(0, 241, 1),
        emplot.Telling(241, len(purse.text), 1, "anna"),
        emplot.Telling(273, 425, 2, "peter"),
        emplot.Telling(327, 368, 3, "gretel"),
    )
    return replace(purse, tellings=tellings)


@pytest.fixture(scope="session")
def world(told) -> emplot.Plot:
    """The scenes are at the cottage, the cottage, the mill and the cottage. The third is a flashback: the miller's
    demand (e4) and Peter's want (e5) come before Anna hides the purse (e3). Anna thinks of Peter in the first scene.

    A language model has inferred e5, has found e2 told twice, and has summarised both chapters.
    """

    def words(passage):
        start = told.text.index(passage)
        return emplot.Span(start, start + len(passage))

    def warm(scene, warmth, **changes):
        return replace(scene, interactions=(replace(scene.interactions[0], warmth=warmth),), **changes)

    first, second, third, fourth = told.scenes
    thought = emplot.Interaction(("anna", "peter"), warmth=-0.2)
    scenes = (
        replace(first, place="cottage", time="One morning", interactions=(thought,)),
        warm(second, -0.6, place="cottage"),
        warm(third, -0.9, place="watermill"),
        warm(fourth, 0.8, place="cottage", gap="That night"),
    )
    changes = {
        "e2": {"retold": (words("Have you seen my purse?"),), "statement": "Anna picked up a purse."},
        "e5": {"inferred": True, "origin": "llm", "text": "Peter had no savings."},
        "e6": {"not_chosen": "keeping the purse"},
    }
    story_order = ["e1", "e4", "e5", "e2", "e3", "e6", "e7", "e8"]
    links = tuple(replace(link, cause="e3", effect="e6") if link.cause == "e3" else link for link in told.links)
    end = len(told.text)
    return replace(
        told,
        scenes=scenes,
        places=(emplot.Place("cottage", "the cottage", ("the hovel",)), emplot.Place("watermill", "the watermill")),
        flashbacks=(emplot.Span(255, 368),),
        relations=(
            emplot.Relation(241, 370, "miller", "peter", "enemy", words("The miller struck Peter")),
            emplot.Relation(370, end, "anna", "peter", "lover", words("Peter kissed Anna."), "llm"),
            emplot.Relation(0, end, "miller", "gretel", "parent", origin="user"),
        ),
        events=tuple(replace(x, order=story_order.index(x.id), **changes.get(x.id, {})) for x in told.events),
        links=links,
        summaries=(emplot.Summary(0, 241, "Anna keeps a purse."), emplot.Summary(241, end, "Anna pays the rent.")),
    )


@pytest.fixture(scope="session")
def attack() -> str:
    return HOSTILE


@pytest.fixture(scope="session")
def hostile(purse, world) -> emplot.Plot:
    """The same plot with `attack` wherever a book, or a language model that read it, chooses the words."""

    def each(items, **changes):
        return tuple(replace(item, **changes) for item in items)

    text = f"{purse.text}\n{HOSTILE} \x0b\u2028\n"
    return replace(
        world,
        title=HOSTILE,
        author=HOSTILE,
        text=text,
        scenes=each((*world.scenes[:-1], replace(world.scenes[-1], end=len(text))), time=HOSTILE, gap=HOSTILE),
        places=each(world.places, name=HOSTILE, aliases=(f"{HOSTILE}!",)),
        summaries=each(world.summaries, text=HOSTILE),
        chapters=each(purse.chapters, title=HOSTILE),
        pages=each(purse.pages, label=HOSTILE),
        characters=each(purse.characters, name=HOSTILE, aliases=(f"{HOSTILE}!",)),
        actions=each(purse.actions, verb=HOSTILE),
        events=(
            *each(world.events[:-1], text=HOSTILE, statement=HOSTILE, not_chosen=HOSTILE),
            replace(world.events[-1], text=HOSTILE),
        ),
        links=each(purse.links, reason=HOSTILE),
        pruned=each(purse.pruned, reason=HOSTILE),
        episodes=each(purse.episodes, title=HOSTILE),
        warnings=(HOSTILE,),
    )


@pytest.fixture(scope="session")
def bare() -> emplot.Plot:
    """A text in which nothing was found."""
    return emplot.Plot(title="Rain", language="en", text="Rain.", scenes=(emplot.Scene(0, 5),))


@pytest.fixture(scope="module")
def watched_tab(browser):
    """One tab for a module, since a new one costs as much as a test, and the list of what went wrong in it."""
    page, faults = browser.new_page(offline=True), []

    def on_request(request):
        own = request.is_navigation_request() and request.url.startswith("file:")
        if not own and not request.url.startswith(("blob:", "data:")):
            faults.append(f"request for {request.url}")

    page.set_default_timeout(60_000)
    page.on("request", on_request)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    return page, faults


@pytest.fixture
def opened(watched_tab, tmp_path):
    """Open HTML from disk. The test fails if the page logs an error or asks for anything."""
    page, faults = watched_tab
    faults.clear()

    def open_page(html: str, address: str = "", *, width: int = 1280, scheme: str = "light"):
        file = tmp_path / f"page-{len(list(tmp_path.iterdir()))}.html"
        file.write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media="screen", color_scheme=scheme)
        page.goto(file.as_uri() + address)
        return page

    yield open_page
    page.evaluate("0")  # Playwright delivers events only during a call.
    assert not faults
