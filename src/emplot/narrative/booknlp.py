"""A cast from BookNLP's coreference and speakers, in place of our own.

BookNLP says which words belong together and who speaks. Which of its clusters are characters, and what they are called,
is decided as for our own figures, so that `cast.toml` and everything after it work alike.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from emplot.language.parse import Parse
from emplot.language.people import phrases_of
from emplot.language.phrase import Phrase
from emplot.model.story import Gender, Mention, MentionKind, Speech
from emplot.model.text import Span, place_of
from emplot.narrative.cast.corrections import corrected
from emplot.narrative.cast.figure import Figure
from emplot.narrative.cast.file import Corrections
from emplot.narrative.cast.narrator import narrating_pronouns
from emplot.narrative.cast.roster import Member, roster_of
from emplot.narrative.story import Cast
from emplot.reading.booknlp import NARRATOR, BookNLP, Entity, Quote

_KINDS: dict[str, MentionKind] = {"PROP": "name", "NOM": "description"}
_GENDERS: dict[str, Gender] = {"he/him/his": "male", "she/her": "female"}


def booknlp_cast(
    found: BookNLP, parse: Parse, speech: Sequence[Speech], *, narrator: str | None, corrections: Corrections | None
) -> Cast:
    """`found` holds against the parsed text. Speech keeps our spans; only direct speech gets a speaker."""
    narrator = " ".join((narrator or "").split()) or None
    direct = [span for span in speech if span.kind == "direct"]
    spoken = [place_of(token.start, direct) is not None for token in parse.tokens]
    phrases = [phrase for phrase in phrases_of(parse, spoken, {}) if not phrase.predicate]
    figures = _figures(found, parse, phrases, spoken)
    if NARRATOR in figures and not narrating_pronouns(parse, phrases, given=narrator is not None):
        del figures[NARRATOR]  # BookNLP also gives an author's asides to the narrator.
    elif NARRATOR in figures and narrator:
        _name_narrator(figures, narrator)
    members = roster_of(parse, [figure for figure in figures.values() if figure.whole is figure], narrator)
    if corrections:
        members = corrected(parse, members, corrections, phrases)[0]
    mentions = [
        Mention(span.start, span.end, member.character.id, phrase.kind)
        for member in members
        for phrase in member.phrases
        if (span := parse.span(range(phrase.first, phrase.stop)))
    ]
    return Cast(
        tuple(member.character for member in sorted(members, key=lambda member: -len(member.phrases))),
        tuple(sorted(mentions, key=lambda mention: mention.start)),
        _with_speakers(speech, direct, found.quotes, _owners(figures, members)),
    )


def _figures(found: BookNLP, parse: Parse, phrases: list[Phrase], spoken: Sequence[bool]) -> dict[str, Figure]:
    """The clusters that are one person each, by BookNLP's number. Phrases that only BookNLP saw join `phrases`."""
    holders = {i: phrase for phrase in phrases for i in range(phrase.first, phrase.stop)}
    clusters: dict[str, list[Entity]] = defaultdict(list)
    for entity in found.entities:
        clusters[entity.coreference].append(entity)
    figures: dict[str, Figure] = {}
    taken: set[Phrase] = set()
    for key, entities in clusters.items():
        if sum(entity.plural for entity in entities) * 2 > len(entities):
            continue
        figure = Figure(narrator=key == NARRATOR, gender=_GENDERS.get(found.pronouns.get(key, "")))
        for entity in entities:
            if (entity.plural and entity.form != "PROP") or not (heads := parse.covering(entity.head)):
                continue
            if heads[0] not in holders:
                phrases.append(made := _phrase(parse, entity, heads[0], holders, spoken[heads[0]]))
                holders |= dict.fromkeys(range(made.first, made.stop), made)
            if (phrase := holders[heads[0]]) not in taken:
                taken.add(phrase)
                figure.add(phrase)
        figure.named = any(phrase.kind == "name" for phrase in figure.phrases)
        # BookNLP leaves many a "sir" and "you" in a cluster of their own, which is nobody.
        if figure.narrator or figure.named or any(x.kind == "description" and not x.addressed for x in figure.phrases):
            figures[key] = figure
    phrases.sort(key=lambda phrase: phrase.first)
    return figures


def _phrase(parse: Parse, entity: Entity, head: int, holders: Mapping[int, Phrase], spoken: bool) -> Phrase:
    """The mention up to its head, less the mentions inside it."""
    first, token = head, parse.tokens[head]
    while first and parse.tokens[first - 1].start >= entity.start and first - 1 not in holders:
        first -= 1
    span = parse.span(range(first, head + 1))
    return Phrase(
        kind=_KINDS.get(entity.form, "pronoun"),
        first=first,
        stop=head + 1,
        head=head,
        form=" ".join(parse.content[span.start : span.end].split()),
        role="subject" if token.dep.startswith("nsubj") else "other",
        spoken=spoken,
        addressed=spoken and first == head,
        words=(token.text,),
        noun=token.lower,
        sort="role",
        determiner="definite" if first < head else "none",
    )


def _name_narrator(figures: Mapping[str, Figure], name: str) -> None:
    """BookNLP keeps the narrator's "I" apart from the name that others call them by."""
    for figure in figures.values():
        if not figure.narrator and any(phrase.form.casefold() == name.casefold() for phrase in figure.phrases):
            figures[NARRATOR].gender = figure.gender
            figures[NARRATOR].absorb(figure)


def _owners(figures: Mapping[str, Figure], members: Sequence[Member]) -> dict[str, str]:
    """For each cluster, the character who has most of its phrases once the reader's corrections are made."""
    ids = {phrase: member.character.id for member in members for phrase in member.phrases}
    votes = {key: Counter(ids[x] for x in figure.whole.phrases if x in ids) for key, figure in figures.items()}
    return {key: own.most_common(1)[0][0] for key, own in votes.items() if own}


def _with_speakers(
    speech: Sequence[Speech], direct: Sequence[Span], quotes: Sequence[Quote], owners: Mapping[str, str]
) -> tuple[Speech, ...]:
    speakers: dict[Span, str] = {}
    for quote in quotes:
        place = place_of(quote.start, direct)
        while place is not None and place < len(direct) and direct[place].start < quote.end:
            if quote.speaker in owners:
                speakers.setdefault(direct[place], owners[quote.speaker])
            place += 1
    return tuple(replace(span, speaker=speakers.get(span)) for span in speech)
