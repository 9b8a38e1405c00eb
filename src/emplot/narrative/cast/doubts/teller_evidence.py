"""Counts of the evidence, in and around a telling, for each cluster being its teller."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from emplot.narrative.cast.attribution import attributed_turns
from emplot.narrative.cast.doubts.findings import CastFindings
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices
from emplot.narrative.tellings import cues
from emplot.narrative.tellings.features import TellerFeatures, teller_features
from emplot.narrative.tellings.narrators import TellingSpan
from emplot.narrative.tellings.tales import greeted_in, signature_of

_CLOSE, _AROUND = 80, 500  # Tokens before and after a telling.
_LEAD_IN, _WRITER_LEAD_IN = 4, 24  # Sentences.

TellerCounts = Mapping[str, Counter[int]]  # For each kind of evidence, the count for each cluster.


def count_teller_evidence(findings: CastFindings, tellings: list[TellingSpan]) -> Iterator[TellerCounts]:
    """The counts for each of the tellings."""
    document, has_unquoted = findings.document, any(not telling.turns for telling in tellings)
    evidence = teller_features(findings.text, document, findings.labels) if has_unquoted else None
    said = attributed_turns(document, findings.attribution)
    speakers = np.array([findings.clusters.find(int(x.speaker or NONE)) for x in said], np.intp)
    starts = np.array([x.tokens.start for x in document.outer_turns], np.intp)
    for telling in tellings:
        yield {
            **_in_text(findings, telling),
            **_in_dialogue(findings, telling, speakers, starts),
            **_in_narration(findings, telling, evidence),
        }


def _in_text(findings: CastFindings, telling: TellingSpan) -> TellerCounts:
    """Who is mentioned in and around the telling, and as what."""
    document, table, tokens = findings.document, findings.document.mentions, telling.tokens

    def counted(mentions: Iterable[int | None]) -> Counter[int]:
        return Counter(int(findings.labels[mention]) for mention in mentions if mention is not None)

    def between(start: int, stop: int) -> Indices:
        return np.array(cues.mentions_in(document, range(start, stop)), np.intp)

    inside = between(tokens.start, tokens.stop)
    own_words = np.isin(table.turn[inside], telling.turns) if telling.turns else table.depth[inside] == 0
    for inner in findings.tellings_in(telling):
        own_words &= (table.first[inside] < inner.tokens.start) | (table.first[inside] >= inner.tokens.stop)
    own, quoted = inside[own_words], inside[~own_words]
    before, after = between(tokens.start - _CLOSE, tokens.start), between(tokens.stop, tokens.stop + _CLOSE)
    around = np.append(between(tokens.start - _AROUND, tokens.start), between(tokens.stop, tokens.stop + _AROUND))
    lead_in = cues.introduction(document, tokens.start, _LEAD_IN)
    signature = signature_of(document, tokens)
    own = own[own != signature]
    return {
        "named": counted(own[table.is_nominal[own] & ~table.is_vocative[own] & (table.same_as[own] == NONE)]),
        "called by the teller": counted(own[table.is_vocative[own]]),
        "called within": counted(quoted[table.is_vocative[quoted]]),
        "called around": counted(around[table.is_vocative[around]]),
        "around": counted(around[table.is_nominal[around]]),
        "just before": counted(before[table.depth[before] == 0]),
        "just after": counted(after[table.depth[after] == 0]),
        "last subject": counted(before[table.is_subject[before] & (table.depth[before] == 0)][-1:]),
        "addressed before": counted(before[table.is_vocative[before] | (table.person[before] == 2)]),
        "signs": counted([signature]),
        "greeted": counted([greeted_in(document, tokens)]),
        "writes": counted(cues.writers_in(document, cues.introduction(document, tokens.start, _WRITER_LEAD_IN))),
        "announced": counted([*cues.narrators_in(document, lead_in), *cues.tale_owners_in(document, lead_in)]),
    }


def _in_dialogue(findings: CastFindings, telling: TellingSpan, speakers: Indices, starts: Indices) -> TellerCounts:
    """Who speaks in and around the telling. `speakers` and `starts` have an entry for each outer turn."""
    document, tokens = findings.document, telling.tokens
    tags = [tag for tag in document.turns.tag[list(telling.turns)].tolist() if tag != NONE]
    early, first, last, late = starts.searchsorted(
        (tokens.start - _AROUND, tokens.start, tokens.stop, tokens.stop + _AROUND)
    ).tolist()
    before, after = speakers[early:first].tolist(), speakers[last:late].tolist()
    others = [int(speakers[turn]) for turn in range(first, last) if turn not in telling.turns]
    return {
        "tagged": Counter(int(findings.labels[tag]) for tag in tags if not document.mentions.is_pronoun[tag]),
        "tagged by pronoun": Counter(int(findings.labels[tag]) for tag in tags if document.mentions.is_pronoun[tag]),
        "speaks around": Counter([*before, *after]),
        "speaks last before": Counter(before[-1:]),
        "speaks last but one": Counter(before[-2:-1]),
        "speaks first after": Counter(after[:1]),
        "speaks second after": Counter(after[1:2]),
        "interrupts": Counter(others if telling.turns else ()),
    }


def _in_narration(findings: CastFindings, telling: TellingSpan, evidence: TellerFeatures | None) -> TellerCounts:
    """The evidence on which a teller without quotation marks was chosen."""
    counts = {kind: Counter[int]() for kind in ("for", "against", "heading")}
    if evidence and not telling.turns:
        first, last = (findings.document.parse.tokens[i].sentence for i in (telling.tokens.start, telling.tokens[-1]))
        counts["heading"].update(
            set(evidence.authors[first : last + 1][evidence.in_section[first : last + 1]].tolist())
        )
        for by_sentence in (evidence.own, evidence.introduced):
            for sentence in by_sentence.keys() & range(first, last + 1):
                for cluster, score in by_sentence[sentence].items():
                    counts["for" if score > 0 else "against"][cluster] += round(abs(score))
    return counts
