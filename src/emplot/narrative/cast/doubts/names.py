"""Doubts about aliases: names that were given to a character, and may be someone else's."""

import math
from collections.abc import Iterator, Mapping, Sequence

from emplot.model.story import Doubt
from emplot.narrative.cast.doubts.findings import MIN_DOUBT, CastFindings, scale_odds
from emplot.narrative.cast.doubts.passages import passage_of_alias
from emplot.narrative.cast.names import NameForm, are_familiar
from emplot.narrative.cast.pair_features import FeatureRow
from emplot.narrative.cast.profile import WINDOW
from emplot.narrative.ranker import Candidates, load_ranker
from emplot.narrative.story import ScoredDoubt

# The ranker learns from the books on which the aliases were trained. On the dev books, mistakes are so much likelier.
NEW_BOOK_ODDS = 1.5


def doubtful_aliases(findings: CastFindings) -> Iterator[ScoredDoubt]:
    """A doubt for each alias that may be wrong."""
    candidates = alias_doubt_candidates(findings)
    probabilities = [scale_odds(x, NEW_BOOK_ODDS) for x in load_ranker("doubts-alias")(candidates).tolist()]
    for use, cluster, probability in zip(
        candidates.asked.tolist(), candidates.options.tolist(), probabilities, strict=True
    ):
        if probability >= MIN_DOUBT:
            form = findings.coreference.forms[findings.document.phrases[use].form]
            profile, passage = findings.clusters.profiles[cluster], passage_of_alias(findings, form.uses)
            doubt = Doubt(passage.start, passage.end, "alias", findings.characters[cluster].id, alias=form.text)
            # A name takes its share of the pronouns along.
            yield ScoredDoubt(doubt, probability, len(form.uses) * profile.size / (profile.nominals or 1))


def alias_doubt_candidates(findings: CastFindings) -> Candidates:
    """A row of features for each name of a character but its most frequent, keyed by the name's first mention."""
    bearers: dict[str, set[int]] = {}
    for cluster in findings.characters:
        for word in (word for form in findings.clusters.profiles[cluster].forms for word in form.words):
            bearers.setdefault(word, set()).add(cluster)
    pairs, rows = [], []
    for cluster, character in findings.characters.items():
        forms = [form for form, _ in findings.clusters.profiles[cluster].forms.most_common()]
        for index, form in enumerate(forms):
            if index and form.text in character.aliases and not _is_mere_variant(form, forms[:index], bearers):
                pairs.append((form.uses[0], cluster))
                rows.append(_features(findings, cluster, form, forms[:index], bearers))
    return Candidates.from_rows(pairs, rows)


def _is_mere_variant(form: NameForm, commoner: Sequence[NameForm], bearers: Mapping[str, set[int]]) -> bool:
    """Whether nobody else has its words, and it only shortens a commoner name or puts a first title before one."""
    if form.husband or any(len(bearers[word]) > 1 for word in form.words):
        return False
    words = {word.casefold() for word in form.words}
    longer = [x for x in commoner if words <= {word.casefold() for word in x.words}]
    return any(not form.titles or not x.titles or form.titles & x.titles for x in longer)


def _features(
    findings: CastFindings, cluster: int, form: NameForm, commoner: Sequence[NameForm], bearers: Mapping[str, set[int]]
) -> FeatureRow:
    """`commoner` are the character's more frequent names, and `bearers` the characters that have each word."""
    main, table, language = commoner[0], findings.document.mentions, findings.document.parse.language
    probabilities = findings.coreference.alias_probabilities
    probability = min(probabilities.get(form.text, 0.5), 0.999)
    words, first_names, surnames = (
        {word for x in commoner for word in x.words},
        {x.given for x in commoner} - {""},
        {x.surname for x in commoner} - {""},
    )
    bridges = [probabilities.get(x.text, 0.5) for x in commoner[1:] if set(x.words) & set(form.words)]
    shares_word = not set(form.words).isdisjoint(main.words)
    windows, main_windows = ({*(table.first[list(x.uses)] // WINDOW).tolist()} for x in (form, main))
    sentences, main_sentences = ({*table.sentence[list(x.uses)].tolist()} for x in (form, main))
    titles = {title for x in commoner for title in x.titles}
    return {
        "log-odds of joining": math.log(probability / (1 - probability)) / 3,
        "joined by merging": form.text not in probabilities,
        "came with a merged name": findings.clusters.labels[form.uses[0]] != findings.clusters.labels[main.uses[0]],
        "doubt of the name between": 0 if shares_word else 1 - max(bridges, default=1),
        "same words": form.words == main.words,
        "shares a word": shares_word,
        "no word in common": words.isdisjoint(form.words),
        "pet name": any(are_familiar(x, y, language) for x in set(form.words) - words for y in words),
        "first of the first names": bool(form.given) and not first_names,
        "other first name": bool(form.given and first_names) and form.given not in words,
        "first of the surnames": bool(form.surname) and not surnames,
        "other surname": bool(form.surname and surnames) and form.surname not in words,
        "has husband": bool(form.husband),
        "other title": bool(form.titles and titles) and form.titles.isdisjoint(titles),
        "first of the titles": bool(form.titles) and not titles,
        "bare": len(form.words) == 1 and not form.titles,
        "namesakes": math.log1p(len({x for word in form.words for x in bearers[word]} - {cluster})),
        "uses": math.log(len(form.uses)) / 3,
        "uses of the main name": math.log(len(main.uses)) / 5,
        "share near the main name": len(windows & main_windows) / (len(windows) + 1),
        "share in a sentence with it": len(sentences & main_sentences) / (len(sentences) + 1),
        "share spoken": sum(findings.document.phrases[use].spoken for use in form.uses) / len(form.uses),
        "tells": findings.clusters.profiles[cluster].tells,
    }
