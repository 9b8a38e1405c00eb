"""Identifying the main teller with the name that a user has given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.names import NameForm, genders_differ
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Indices
from emplot.narrative.tellings.narrators import TellingSpan, main_teller


def with_named_narrator(
    document: Document, forms: Mapping[str, NameForm], names: Indices, narrations: Sequence[TellingSpan], name: str
) -> tuple[list[TellingSpan], int]:
    """Put the bearer of the name in the place of the main teller. Returns the tellings and the bearer's cluster.

    `names` has the cluster of each name. A bearer who already tells a part of the book keeps that part. One who talks
    with the main teller is only a namesake.
    """
    main, bearers = main_teller(narrations), clusters_with_name(document, forms, names, name)
    if already_telling := [
        x for x in bearers if any(telling.level == 1 and telling.teller == x for telling in narrations)
    ]:
        return list(narrations), already_telling[0]
    table, new_cluster = document.mentions, max([len(names), *(x.teller for x in narrations)]) + 1
    told = np.zeros(len(document.parse.tokens), np.bool_)
    for telling in sorted(narrations, key=lambda x: x.level):
        told[telling.tokens.start : telling.tokens.stop] = telling.teller == main
    labels = np.where(table.is_narrator & told[table.head], new_cluster, names)
    clusters = Clusters(document, forms, labels, lookup(labels, document.turns.voice))
    fitting = (x for x in bearers if new_cluster not in clusters.profiles or clusters.may_be_one(x, new_cluster))
    teller = next(fitting, new_cluster)

    def is_main(telling: TellingSpan) -> bool:
        return telling.teller == main and (telling.level == 1 or main != NONE)

    return [replace(x, teller=teller) if is_main(x) else x for x in narrations], teller


def clusters_with_name(document: Document, forms: Mapping[str, NameForm], names: Indices, name: str) -> list[int]:
    """The clusters with exactly this name, and then those whose name is part of it or contains it."""
    words = {word.strip(".") for word in name.casefold().split()}
    gender = document.parse.language.words.given_names.get(name.split()[0])
    ranked = []
    for form in forms.values():
        own = {word.strip(".") for word in form.text.casefold().split()}
        core = {word.casefold() for word in form.words}
        if own == words or ((core <= words or words <= own) and not genders_differ(gender, form.gender)):
            ranked.append((own != words, -len(own & words), -len(form.uses), int(names[form.uses[0]])))
    return list(dict.fromkeys(cluster for *_, cluster in sorted(ranked)))
