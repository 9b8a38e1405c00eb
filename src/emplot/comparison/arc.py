"""The `plot` representation: what a book is about, how it feels, who is there and what causes what, over time.

Every book is sampled at the same number of evenly spaced points, its stations, so that its length and its number of
scenes drop out. No feature uses a name, a pronoun, centrality or who narrates: a first-person narrator is present
throughout, and would stand out in any feature that asked where the protagonist is.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array

from emplot.comparison.arrays import NO_SPREAD, Floats, ratio, unit_rows
from emplot.comparison.lateness import lateness
from emplot.comparison.outline import Outline
from emplot.comparison.themes import THEMES, theme_counts
from emplot.comparison.vocabulary import scene_table

STATIONS = 16  # About a chapter each in a short novel; finer steps would mostly show noise.
WARPING_WINDOW = 2  # Stations. A turn of the plot may come an eighth of the book earlier or later and still match.

FACETS = {
    "themes": THEMES,
    "tone": ("fight", "erotic", "talk", "arousal", "valence"),
    "roles": ("company", "women", "couples", "opponents", "entrances", "exits"),
    "causes": ("relevance", "tasks", "consequences", "open threads"),
    "continuity": ("same cast", "same subject"),
    "progress": ("lateness",),
}
ARC_FEATURES = tuple(feature for features in FACETS.values() for feature in features)

# Rare things vary most where they are most frequent. A square root evens that out, so that no outlier rules a distance.
ROOTED = np.isin(ARC_FEATURES, [*THEMES, "fight", "erotic", "entrances", "exits"])
_WOMAN = {"female": 1.0, "male": 0.0, None: 0.5}


def arc_of(book: Outline) -> Floats:
    """The book's arc: a table of stations by `ARC_FEATURES`, with NaN for what is unknown."""
    if not book.scenes:
        return np.full((STATIONS, len(ARC_FEATURES)), np.nan)
    arc = at_stations(book, scene_values(book))
    arc[:, ROOTED] = np.sqrt(arc[:, ROOTED].clip(min=0))
    return arc


def at_stations(book: Outline, values: Floats) -> Floats:
    """From a row for each scene to one for each station: a weighted mean of what is known of the scenes nearby."""
    weights = _station_weights(scene_shares(book))
    return ratio(weights @ np.nan_to_num(values), weights @ (~np.isnan(values)).astype(np.float64))


def scene_values(book: Outline) -> Floats:
    """Scenes by `ARC_FEATURES`."""
    vocabulary, words = scene_table(book)
    shares, presence = scene_shares(book), _presence(book)
    themes = ratio(theme_counts(book.language, vocabulary, words), words.sum(axis=1)[:, None])
    tone = np.array([(s.fight, s.erotic, s.talk, s.arousal, s.valence) for s in book.scenes], dtype=np.float64)
    continuity = [_continuity(_cast_similarity(presence)), _continuity(_word_similarity(words))]
    structure = [*_roles(book, presence, shares), *_causes(book, shares), *continuity]
    return np.column_stack([themes, tone, *structure, lateness(book.language, vocabulary, words)])


def scene_shares(book: Outline) -> Floats:
    """Each scene's share of the text."""
    lengths = np.array([max(1, scene.end - scene.start) for scene in book.scenes], dtype=np.float64)
    shares: Floats = lengths / lengths.sum()
    return shares


def stations_of(book: Outline) -> Floats:
    """Scenes by stations: 1 for the station nearest to the scene's middle, and for each that lies in the scene."""
    shares = scene_shares(book)
    stations = np.eye(STATIONS)[((np.cumsum(shares) - shares / 2) * STATIONS).astype(np.int64)]
    stations[scene_at_stations(book), np.arange(STATIONS)] = 1
    return stations


def scene_at_stations(book: Outline) -> list[int]:
    """The scene in which each station lies."""
    middles = (np.arange(STATIONS) + 0.5) / STATIONS
    return [int(scene) for scene in np.searchsorted(np.cumsum(scene_shares(book)), middles)] if book.scenes else []


def _station_weights(shares: Floats) -> Floats:
    """Stations by scenes: how much of a triangle, which reaches to the neighbouring stations, lies over each scene."""
    edges = np.concatenate([[0], np.cumsum(shares)]) * STATIONS
    offsets = np.clip(edges[None, :] - (np.arange(STATIONS)[:, None] + 0.5), -1, 1)
    return np.asarray(np.diff(offsets - offsets * np.abs(offsets) / 2, axis=1).clip(min=0))


def _presence(book: Outline) -> Floats:
    """Scenes by the characters who appear."""
    column = {who: index for index, who in enumerate(_appearing(book))}
    presence = np.zeros((len(book.scenes), len(column)))
    for index, scene in enumerate(book.scenes):
        presence[index, [column[who] for who in scene.present]] = 1
    return presence


def _appearing(book: Outline) -> list[str]:
    return sorted({who for scene in book.scenes for who in scene.present})


def _roles(book: Outline, presence: Floats, shares: Floats) -> list[Floats]:
    by_id = {character.id: character for character in book.characters}
    cast = [by_id[who] for who in _appearing(book)]
    company = presence.sum(axis=1)
    woman = np.array([_WOMAN[character.gender] for character in cast])
    women = presence @ woman
    # The share of the pairs present that are a man and a woman.
    mixed = women * (company - women) - presence @ (woman * (1 - woman))
    couples = np.nan_to_num(ratio(mixed, company * (company - 1) / 2))
    opponents = ratio(presence @ np.array([character.polarity == "negative" for character in cast]), company)
    # A character's coming and going matter as much as they are on stage.
    stage_time, count = shares @ presence, len(shares)
    entrances = np.bincount(presence.argmax(axis=0), stage_time, count).astype(np.float64)
    exits = np.bincount(count - 1 - presence[::-1].argmax(axis=0), stage_time, count).astype(np.float64)
    entrances_and_exits = [_density(entrances, shares), _density(exits, shares)]
    return [np.log1p(company), ratio(women, company), couples, opponents, *entrances_and_exits]


def _causes(book: Outline, shares: Floats) -> list[Floats]:
    """Where the causal graph is dense, where it sets tasks and draws consequences, and where effects are pending."""
    count = len(shares)
    relevance = np.array([scene.relevance or 0.0 for scene in book.scenes])
    tasks, consequences = (
        np.bincount([scene for scene, stac in book.events if stac == kind], minlength=count).astype(np.float64)
        for kind in ("task", "consequence")
    )
    pending, spanned = np.zeros(count), np.zeros(count)
    for cause, effect in book.links:
        between = slice(min(cause, effect), max(cause, effect))
        pending[between] += 1 if cause < effect else -1
        spanned[between] += 1
    return [
        ratio(relevance, float(shares @ relevance)),
        _density(tasks, shares),
        _density(consequences, shares),
        ratio(pending, float(shares @ spanned)),
    ]


def _density(amounts: Floats, shares: Floats) -> Floats:
    """An amount for each unit of text, scaled so that its mean over the book is 1."""
    return ratio(amounts / shares, float(amounts.sum()))


def _cast_similarity(presence: Floats) -> Floats:
    # Whoever is always there, as a narrator is, says nothing about which scenes belong together.
    casts = unit_rows(presence - presence.mean(axis=0))
    return casts @ casts.T


def _word_similarity(words: csr_array) -> Floats:
    used = (words > 0).astype(np.float64)
    weighted = used @ diags_array(np.log(words.shape[0] / used.sum(axis=0).clip(min=1)))
    products: Floats = (weighted @ weighted.T).toarray()
    lengths = np.sqrt(products.diagonal())
    return np.nan_to_num(ratio(products, np.outer(lengths, lengths)))


def _continuity(similarity: Floats) -> Floats:
    """For each scene, the share of the other scenes that are less like it than the one before it. Chance gives 0.5."""
    count = len(similarity)
    continuity = np.full(count, np.nan)
    if count > 2:
        margins = similarity.diagonal(-1)[:, None] - similarity[1:]
        signs = np.sign(margins) * (np.abs(margins) > NO_SPREAD)
        np.fill_diagonal(signs[:, 1:], 0)
        continuity[1:] = 0.5 + signs.sum(axis=1) / (2 * (count - 2))
    return continuity
