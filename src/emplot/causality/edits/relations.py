"""Correcting relations, and the warmth between two characters."""

from dataclasses import replace
from operator import attrgetter
from typing import cast

from emplot.causality.edits.entries import RelationEdit, WarmthEdit
from emplot.causality.edits.search import PassageSearch
from emplot.causality.edits.targets import NoTarget, find_passage, find_scenes
from emplot.model.story import DIRECTED, Interaction, Relation, RelationKind, Scene
from emplot.model.text import Span, overlap
from emplot.narrative.corrections.concordance import same_words
from emplot.narrative.story import Story


def edit_relation(story: Story, edit: RelationEdit, search: PassageSearch) -> Story:
    """The story with a relation set or dropped.

    The relation replaces emplot's of that kind, and keeps whatever of it the edit does not name. The user's own may
    hold over several stretches, so it replaces only those that it overlaps.
    """
    a, b = _pair_ids(edit.a, edit.b, story)
    named = [x for x in story.relations if {x.a, x.b} == {a, b} and edit.kind in ("", x.kind)]
    if edit.drop:
        return replace(story, relations=tuple(x for x in story.relations if x not in named))
    since, until, evidence = (
        search.whole_sentences(find_passage(words, search)) if words else None
        for words in (edit.since, edit.until, edit.passage)
    )
    bounds = Span(since.start if since else 0, until.end if until else len(story.text.content))
    if bounds.start >= bounds.end:
        raise NoTarget("its `until` stands before its `from` in the book")
    replaced = [x for x in named if x.origin != "user" or overlap(x, bounds)]
    agreeing = [x for x in replaced if overlap(x, bounds) and (x.a == a or x.kind not in DIRECTED)]
    start = bounds.start if since else min((x.start for x in agreeing), default=bounds.start)
    end = bounds.end if until else max((x.end for x in agreeing), default=bounds.end)
    evidence = evidence or next((x.evidence for x in agreeing if x.evidence), None)
    new = Relation(start, end, a, b, cast(RelationKind, edit.kind), evidence, "user")
    relations = [new if x in replaced else x for x in story.relations]
    return replace(story, relations=tuple(dict.fromkeys((*relations, new))))


def edit_warmth(story: Story, edit: WarmthEdit, search: PassageSearch) -> Story:
    """The story with the warmth between two characters set or dropped.

    Over several scenes, it is set only where the two meet or have a warmth already. Nobody becomes present.
    """
    first, second = sorted(_pair_ids(edit.a, edit.b, story))
    numbers = find_scenes(edit.passage, edit.until, story.scenes, search)

    def edited(scene: Scene) -> Scene:
        old = next((x for x in scene.interactions if x.characters == (first, second)), None)
        if not old and len(numbers) > 1 and not {first, second} <= set(scene.present):
            return scene
        silent = Interaction((first, second), kinds=dict.fromkeys(scene.kinds, 0.0))
        new = replace(old or silent, warmth=edit.value)
        interactions = [x for x in scene.interactions if x is not old]
        interactions += [new] if new not in (silent, Interaction(silent.characters)) else []
        return replace(scene, interactions=tuple(sorted(interactions, key=attrgetter("characters"))))

    return replace(story, scenes=tuple(edited(x) if number in numbers else x for number, x in enumerate(story.scenes)))


def _pair_ids(a: str, b: str, story: Story) -> tuple[str, str]:
    first, second = _character_id(a, story), _character_id(b, story)
    if first == second:
        raise NoTarget(f"{a!r} and {b!r} are one character")
    return first, second


def _character_id(name: str, story: Story) -> str:
    """The id of whoever has this name, else this id, else this alias."""
    named = [who.id for who in story.characters if same_words(who.name, name)]
    if len(named) != 1:
        named = [who.id for who in story.characters if who.id == name] or named
    found = named or [who.id for who in story.characters if any(same_words(alias, name) for alias in who.aliases)]
    if not found:
        raise NoTarget(f"no character is called {name!r}")
    if len(found) > 1:
        raise NoTarget(f"{len(found)} characters are called {name!r} (write {' or '.join(map(repr, found))})")
    return found[0]
