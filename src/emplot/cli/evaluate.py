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
    results = CorpusQueries(folder, meta, background).evaluate(
        experiment, tried, column=column, genres=genre or (), seed=seed
    )
    if as_json:
        print_json({"variants": [result.record() for result in results]} if variants else results[0].record())
        return
    books = ", ".join(f"{count} {name}" for name, count in results[0].books.items())
    lines = [f"The {experiment} experiment. Books: {books}.", "", *_table(results)]
    lines += [*_cautions(results[0], column), *(() if variants else _details(results[0]))]
    typer.echo("\n".join(map(printable, lines)))


def _table(results: Sequence["ExperimentResult"]) -> Iterator[str]:
    measure = "  AUC" if results[0].experiment == "genre" else "closer than altered"
    width = max(len("representation"), *(len(result.variant.label) for result in results))
    yield f"{'representation':{width}}  {measure}    95% interval      gap  effect size       p"
    for result in results:
        gap = "-" if result.gap is None else f"{result.gap:+.1%}"
        effect = "-" if result.effect_size is None else f"{result.effect_size:.2f}"
        score = f"{result.score:{len(measure)}.3f}  {_interval(result.interval)}"
        test = f"{gap:>7}  {effect:>11}  {result.p_value:.4f}"
        yield f"{result.variant.label:{width}}  {score}  {test}  {result.verdict}"


def _interval(bounds: tuple[float, float]) -> str:
    return "{:.3f} to {:.3f}".format(*bounds)


def _cautions(result: "ExperimentResult", column: str) -> Iterator[str]:
    from emplot.comparison.confounds import describe_confound, describe_other_traits

    coinciding = [confound for confound in result.confounds if confound.coincides]
    if coinciding:
        yield from ("", f"Caution: a high score may come from something other than {column}.")
        yield from (f"  {describe_confound(confound, len(result.books))}" for confound in coinciding)
    if rest := describe_other_traits(result.confounds):
        yield from ("", rest)


def _details(result: "ExperimentResult") -> Iterator[str]:
    width = max(map(len, [*result.parts, *(box.label for box in result.boxes)]))
    yield ""
    for part, value in result.parts.items():
        yield f"{part:{width}}  {value:.3f}  ({_interval(result.part_intervals[part])})"
    yield ""
    yield "Mean distance, with the quartiles of the draws:"
    for box in result.boxes:
        reference = "" if box.reference is None else f"  by chance {box.reference:.4g}"
        yield f"{box.label:{width}}  {box.mean:.4g}  ({box.lower_quartile:.4g} to {box.upper_quartile:.4g}){reference}"
