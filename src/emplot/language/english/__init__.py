"""English."""

from emplot.language.definition import Language, SpacyPipeline
from emplot.language.english import clauses, people, places
from emplot.language.english.labels import LABELS
from emplot.language.english.words import WORDS

LANGUAGE = Language(
    code="en",
    other_names=("englisch",),
    pipeline=SpacyPipeline("en_core_web_md", download_mb=31, disk_mb=57),
    labels=LABELS,
    words=WORDS,
    find_clauses=clauses.find_clauses,
    is_past=clauses.is_past,
    people=people,
    places=places,
    nouns_have_case=False,
    pronouns_keep_subject=True,
)
