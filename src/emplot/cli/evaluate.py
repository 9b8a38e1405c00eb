"""`emplot evaluate`: whether a representation notices genre and order."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from emplot.cli.corpus_options import AsJson, Background, By, Column, Folder, Meta, SceneOrder, print_json
from emplot.cli.terminal import printable
from emplot.comparison.choices import KEPT_SCENES, Cut, Experiment, Variant, variants_for

if TYPE_CHECKING:
    from emplot.comparison.experiments import ExperimentResult


def evaluate(
    experiment: Annotated[Experiment, typer.Argument(metavar="genre|shuffle|reorder", help="The experiment.")],
    folder: Folder,
    meta: Meta = None,
    by: By = "plot",
    order: SceneOrder = "told",
    keep: Annotated[Cut | None, typer.Option(help="Cut each book to the scenes that rank highest by this.")] = None,
    scenes: Annotated[int, typer.Option(min=1, metavar="N", help="How many scenes a cut keeps.")] = KEPT_SCENES,
    variants: Annotated[bool, typer.Option("--variants", help="Try every representation with every cut.")] = False,
    column: Column = "genre",
    genre: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only the books of this genre. May be repeated.")
    ] = None,
    background: Background = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For the draws, shuffles and permutations.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Test whether books lie closer to their genre than to others, or than their shuffled or reordered copies do."""
    from emplot.corpus.queries import CorpusQueries

    if variants and (keep or by != "plot"):
        raise typer.BadParameter("--variants tries every --by and --keep, so leave those out.")
    tried = variants_for(experiment, scenes, order) if variants else [Variant(by, keep, scenes, order)]
    outcomes = CorpusQueries(folder, meta, background).evaluate(
        experiment, tried, column=column, genres=genre or (), seed=seed
    )
    if as_json:
        print_json({"variants": [outcome.record() for outcome in outcomes]} if variants else outcomes[0].record())
        return
    books = ", ".join(f"{count} {name}" for name, count in outcomes[0].books.items())
    lines = [f"The {experiment} experiment. Books: {books}.", "", *_table(outcomes)]
    lines += [*_cautions(outcomes[0], column), *(() if variants else _details(outcomes[0]))]
    typer.echo("\n".join(map(printable, lines)))


def _table(outcomes: Sequence["ExperimentResult"]) -> Iterator[str]:
    measure = "  AUC" if outcomes[0].experiment == "genre" else "closer than altered"
    width = max(len("representation"), *(len(outcome.variant.label) for outcome in outcomes))
    yield f"{'representation':{width}}  {measure}    95% interval      gap  effect size       p"
    for outcome in outcomes:
        gap = "-" if outcome.gap is None else f"{outcome.gap:+.1%}"
        effect = "-" if outcome.effect_size is None else f"{outcome.effect_size:.2f}"
        score = f"{outcome.score:{len(measure)}.3f}  {_interval(outcome.interval)}"
        test = f"{gap:>7}  {effect:>11}  {outcome.p_value:.4f}"
        yield f"{outcome.variant.label:{width}}  {score}  {test}  {outcome.verdict}"


def _interval(bounds: tuple[float, float]) -> str:
    return "{:.3f} to {:.3f}".format(*bounds)


def _cautions(outcome: "ExperimentResult", column: str) -> Iterator[str]:
    from emplot.comparison.confounds import describe_confound, describe_other_traits

    coinciding = [confound for confound in outcome.confounds if confound.coincides]
    if coinciding:
        yield from ("", f"Caution: a high score may come from something other than {column}.")
        yield from (f"  {describe_confound(confound, len(outcome.books))}" for confound in coinciding)
    if rest := describe_other_traits(outcome.confounds):
        yield from ("", rest)


def _details(outcome: "ExperimentResult") -> Iterator[str]:
    width = max(map(len, [*outcome.parts, *(box.label for box in outcome.boxes)]))
    yield ""
    for part, value in outcome.parts.items():
        yield f"{part:{width}}  {value:.3f}  ({_interval(outcome.part_intervals[part])})"
    yield ""
    yield "Mean distance, with the quartiles of the draws:"
    for box in outcome.boxes:
        reference = "" if box.reference is None else f"  by chance {box.reference:.4g}"
        yield f"{box.label:{width}}  {box.mean:.4g}  ({box.lower_quartile:.4g} to {box.upper_quartile:.4g}){reference}"
