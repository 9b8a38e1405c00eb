"""German."""

from emplot.language.definition import Language, SpacyPipeline
from emplot.language.german import clauses, parser_repairs, people, places
from emplot.language.german.labels import LABELS
from emplot.language.german.words import WORDS

LANGUAGE = Language(
    code="de",
    other_names=("deutsch",),
    pipeline=SpacyPipeline("de_core_news_md", download_mb=41, disk_mb=63),
    labels=LABELS,
    words=WORDS,
    find_clauses=clauses.find_clauses,
    is_past=clauses.is_past,
    people=people,
    places=places,
    nouns_have_case=True,
    pronouns_keep_subject=False,
    fold_spelling=lambda word: word.casefold().replace("th", "t"),  # Thräne, Muth; casefold also makes ß ss.
    main_verb=parser_repairs.main_verb,
    repair_parse=parser_repairs.repair_parse,
)
