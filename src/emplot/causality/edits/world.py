"""Applying the edits of places, times, flashbacks and relations."""

from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.entries import (
    FlashbackEdit,
    PlaceEdit,
    RelationEdit,
    SceneEdit,
    WarmthEdit,
    WorldEdit,
)
from emplot.causality.edits.flashbacks import edit_flashback
from emplot.causality.edits.places import edit_place, edit_scenes
from emplot.causality.edits.relations import edit_relation, edit_warmth
from emplot.causality.edits.search import PassageSearch
from emplot.causality.edits.targets import NoTarget, unapplied_warning
from emplot.narrative.story import Story


def edit_world(story: Story, edits: AnchoredEdits) -> tuple[Story, tuple[str, ...]]:
    """The corrected story, and a warning for each edit that does not fit it. Each edit sees what those above it did."""
    search, warnings = PassageSearch(story), []
    for where, edit in edits.world:
        try:
            story = _apply_edit(story, edit, search)
        except NoTarget as error:
            warnings.append(unapplied_warning(where, error))
    return story, tuple(warnings)


def _apply_edit(story: Story, edit: WorldEdit, search: PassageSearch) -> Story:
    match edit:
        case SceneEdit():
            return edit_scenes(story, edit, search)
        case PlaceEdit():
            return edit_place(story, edit, search)
        case FlashbackEdit():
            return edit_flashback(story, edit, search)
        case RelationEdit():
            return edit_relation(story, edit, search)
        case WarmthEdit():
            return edit_warmth(story, edit, search)
