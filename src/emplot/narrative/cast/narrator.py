"""Giving the main teller the name that a user has given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.names import NameForm, genders_differ
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Indices
from emplot.narrative.tellings.narrators import Stretch, main_teller


def with_named_narrator(
    document: Document, forms: Mapping[str, NameForm], names: Indices, narrations: Sequence[Stretch], name: str
) -> tuple[list[Stretch], int]:
    """The stretches with the bearer of the name in place of the main teller, and that bearer.

    `names` has the cluster of each name. A bearer who tells a part of the book already keeps that part. One who talks
    with the main teller is only a namesake.
    """
    main, bearers = main_teller(narrations), clusters_with_name(document, forms, names, name)
    if telling := [x for x in bearers if any(stretch.level == 1 and stretch.teller == x for stretch in narrations)]:
        return list(narrations), telling[0]
    table, fresh = document.mentions, max([len(names), *(x.teller for x in narrations)]) + 1
    told = np.zeros(len(document.parse.tokens), np.bool_)
    for stretch in sorted(narrations, key=lambda x: x.level):
        told[stretch.tokens.start : stretch.tokens.stop] = stretch.teller == main
    labels = np.where((table.person == 1) & (table.depth == 0) & told[table.head], fresh, names)
    clusters = Clusters(document, forms, labels, lookup(labels, document.turns.voice))
    fitting = (x for x in bearers if fresh not in clusters.profiles or clusters.may_be_one(x, fresh))
    teller = next(fitting, fresh)
    return [
        replace(x, teller=teller) if x.teller == main and (x.level == 1 or main != NONE) else x for x in narrations
    ], teller


def clusters_with_name(document: Document, forms: Mapping[str, NameForm], names: Indices, name: str) -> list[int]:
    """The clusters that have the name, and then those with a form that is a part of it, or of which it is a part."""
    words = {word.strip(".") for word in name.casefold().split()}
    gender = document.parse.language.words.given_names.get(name.split()[0])
    ranked = []
    for form in forms.values():
        own = {word.strip(".") for word in form.text.casefold().split()}
        core = {word.casefold() for word in form.words}
        if own == words or ((core <= words or words <= own) and not genders_differ(gender, form.gender)):
            ranked.append((own != words, -len(own & words), -len(form.uses), int(names[form.uses[0]])))
    return list(dict.fromkeys(cluster for *_, cluster in sorted(ranked)))
