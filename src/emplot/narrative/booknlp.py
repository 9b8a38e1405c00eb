"""A cast from BookNLP's coreference and speakers, in place of our own.

BookNLP says which words belong together and who speaks. Who tells, which of its clusters are characters, and what they
are called is decided as for our own clusters, so that `cast.toml` and everything after it work alike.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from emplot.language.mention_candidate import MentionCandidate
from emplot.model.story import Gender, MentionKind, Speech, direct_speech
from emplot.model.text import Span, Text, index_at
from emplot.narrative.cast.assembly import assemble_cast
from emplot.narrative.cast.attribution import Attribution, cluster_genders, resolve_narrator_pronouns, turn_speakers
from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.links import most_probable
from emplot.narrative.cast.names import name_forms
from emplot.narrative.cast.narrator import with_named_narrator
from emplot.narrative.mentions import Document, build_document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices
from emplot.narrative.story import Cast
from emplot.narrative.tellings.narrators import find_narrators, main_teller
from emplot.narrative.tellings.tales import find_tales
from emplot.reading.formats.booknlp import NARRATOR, BookNLP, Entity, Quote

_KINDS: dict[str, MentionKind] = {"PROP": "name", "NOM": "description"}
_GENDERS: dict[str, Gender] = {"he/him/his": "male", "she/her": "female"}


def booknlp_cast(booknlp: BookNLP, text: Text, document: Document, narrator: str | None) -> Cast:
    """The cast as BookNLP's output has it. Speech keeps emplot's spans, and only direct speech gets a speaker."""
    document, members = _cluster_members(booknlp, document)
    clusters = {key: own[0] for key, own in members.items() if key != NARRATOR}
    labels = np.full(len(document.phrases), NONE, np.intp)
    for key, cluster in clusters.items():
        labels[members[key]] = cluster
    forms, narrations, named = name_forms(document), find_narrators(text, document, labels), NONE
    if narrator and narrations:
        narrations, named = with_named_narrator(document, forms, labels, narrations, narrator)
    # BookNLP has one narrator, and gives it an author's asides too.
    clusters[NARRATOR] = labels[members.get(NARRATOR, [])] = main_teller(narrations)
    beliefs = resolve_narrator_pronouns(document, [{} if x == NONE else {x: 1.0} for x in labels.tolist()], narrations)
    labels = most_probable(beliefs)[0]
    speech = _with_speakers(document.speech, booknlp.quotes, {key: str(x) for key, x in clusters.items() if x != NONE})
    speakers = turn_speakers(document.outer_turns, direct_speech(speech))
    tales = find_tales(document, labels, speakers, narrations)
    tellings = sorted([*narrations, *tales], key=lambda x: (x.tokens.start, x.level))
    everyone = np.append(speakers, np.full(len(document.inner_turns), NONE))
    attribution = Attribution(speech, document.nested, tellings)
    cast, _ = assemble_cast(Clusters(document, forms, labels, everyone), beliefs, attribution, named, narrator)
    by_start = _genders(booknlp, document, members, labels)
    genders = {x.character: by_start[x.start] for x in cast.mentions if x.start in by_start}
    characters = tuple(replace(x, gender=genders.get(x.id, x.gender)) for x in cast.characters)
    return replace(cast, characters=characters, mentions=tuple(replace(x, certainty=None) for x in cast.mentions))


def _genders(
    booknlp: BookNLP, document: Document, members: Mapping[str, list[int]], labels: Indices
) -> dict[int, Gender]:
    """By the start of each mention: the gender that BookNLP gives its cluster, or else that of most of its mentions."""
    majority = cluster_genders(document, labels)
    by_start: dict[int, Gender] = {}
    for key, own in members.items():
        if gender := _GENDERS.get(booknlp.pronouns.get(key, "")) or majority.get(str(labels[own[0]])):
            by_start |= {document.parse.tokens[document.phrases[i].first].start: gender for i in own}
    return by_start


def _cluster_members(booknlp: BookNLP, document: Document) -> tuple[Document, dict[str, list[int]]]:
    """The document with the mentions that only BookNLP saw, and the mentions of each cluster that is one person."""
    parse, phrases = document.parse, [phrase for phrase in document.phrases if not phrase.predicate]
    holders = {i: phrase for phrase in phrases for i in range(phrase.first, phrase.stop)}
    clusters: dict[str, list[Entity]] = defaultdict(list)
    for entity in booknlp.entities:
        clusters[entity.coreference].append(entity)
    owners: dict[MentionCandidate, str] = {}
    for key, entities in clusters.items():
        if sum(entity.plural for entity in entities) * 2 > len(entities):
            continue
        for entity in entities:
            if (entity.plural and entity.form != "PROP") or not (heads := parse.covering(entity.head)):
                continue
            if heads[0] not in holders:
                phrases.append(made := _new_mention(document, entity, heads[0], holders))
                holders |= dict.fromkeys(range(made.first, made.stop), made)
            owners.setdefault(holders[heads[0]], key)
    phrases.sort(key=lambda phrase: phrase.first)
    members: dict[str, list[int]] = defaultdict(list)
    for number, phrase in enumerate(phrases):
        if phrase in owners:
            members[owners[phrase]].append(number)
    people = {key: own for key, own in members.items() if key == NARRATOR or _is_someone(phrases[i] for i in own)}
    return build_document(parse, document.encoding, document.probes, document.speech, phrases), people


def _is_someone(cluster: Iterable[MentionCandidate]) -> bool:
    """BookNLP leaves many a "sir" and "you" in a cluster of their own, which is nobody."""
    return any(x.kind == "name" or (x.kind == "description" and not x.addressed) for x in cluster)


def _new_mention(
    document: Document, entity: Entity, head: int, holders: Mapping[int, MentionCandidate]
) -> MentionCandidate:
    """The mention up to its head, less the mentions inside it."""
    parse, spoken = document.parse, bool(document.mentions.turn_at[head] != NONE)
    first, token = head, parse.tokens[head]
    while first and parse.tokens[first - 1].start >= entity.start and first - 1 not in holders:
        first -= 1
    span = parse.span(range(first, head + 1))
    return MentionCandidate(
        kind=_KINDS.get(entity.form, "pronoun"),
        first=first,
        stop=head + 1,
        head=head,
        form=" ".join(parse.content[span.start : span.end].split()),
        role="subject" if token.dep in parse.language.labels.subject else "other",
        spoken=spoken,
        addressed=spoken and first == head,
        words=(token.text,),
        noun=token.lower,
        sort="role",
        determiner="definite" if first < head else "none",
    )


def _with_speakers(speech: Sequence[Speech], quotes: Sequence[Quote], clusters: Mapping[str, str]) -> list[Speech]:
    direct = direct_speech(speech)
    speakers: dict[Span, str] = {}
    for quote in quotes:
        index = index_at(quote.start, direct)
        while index is not None and index < len(direct) and direct[index].start < quote.end:
            if quote.speaker in clusters:
                speakers.setdefault(direct[index], clusters[quote.speaker])
            index += 1
    return [replace(span, speaker=speakers.get(span)) for span in speech]
