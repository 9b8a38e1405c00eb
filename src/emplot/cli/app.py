"""The commands under one name, and what each way of ending looks like.

A command is a plain function in a module of its own. It imports what is heavy inside, so that `--help` is quick.
"""

import os
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from emplot.cli import (
    affect,
    analyze,
    causal,
    compare,
    evaluate,
    export,
    judge,
    models,
    motifs,
    report,
    similar,
    summary,
    topics,
    why,
)
from emplot.cli.open import open_folder
from emplot.cli.terminal import print_stderr, terminal
from emplot.model.errors import AnswersPending, EmplotError, TargetTaken, describe_error
from emplot.model.text import LANGUAGE_NAMES
from emplot.model.version import __version__


class _ErrorHandlingGroup(TyperGroup):
    """Runs a command with progress and warnings on the terminal, and turns its errors into exit statuses."""

    def invoke(self, ctx: Any) -> Any:
        try:
            with terminal():
                return super().invoke(ctx)
        except AnswersPending as pending:
            print_stderr(str(pending))
            raise typer.Exit(3) from None
        except EmplotError as error:
            print_stderr(f"error: {error}")
            raise typer.Exit(2 if isinstance(error, TargetTaken) else 1) from None
        except KeyboardInterrupt:
            print_stderr("Stopped. What was finished is kept.")
            raise typer.Exit(130) from None
        except Exception as error:
            is_typer_exit = isinstance(error, typer.Exit | typer.Abort | BrokenPipeError) or hasattr(error, "exit_code")
            if is_typer_exit or os.environ.get("EMPLOT_DEBUG"):
                raise
            print_stderr(f"error: {describe_error(error)}")
        raise typer.Exit(1)


class _SectionedHelpCommand(TyperCommand):
    """Lists options under their `rich_help_panel`, which Typer only does through Rich."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            plain = "Arguments" if parameter.param_type_name == "argument" else "Help"
            if record := parameter.get_help_record(ctx):
                sections.setdefault(getattr(parameter, "rich_help_panel", None) or plain, []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


app = typer.Typer(
    cls=_ErrorHandlingGroup,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # Rich takes longer to import than all the rest of `--help`.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"emplot {__version__}")
        raise typer.Exit


_HELP = f"""Read a story or a novel, in {" or ".join(LANGUAGE_NAMES.values())}, and show its plot.

Start with emplot open, which works in the browser, or with emplot analyze BOOK.
"""


@app.callback(help=_HELP)
def _emplot(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


app.command("open")(open_folder)
app.command(cls=_SectionedHelpCommand)(analyze.analyze)
app.command()(summary.summary)
app.command()(why.why)
app.command(cls=_SectionedHelpCommand)(export.export)
app.command()(causal.causal)
app.command()(judge.judge)
app.command()(affect.affect)
app.command()(compare.compare)
app.command()(similar.similar)
app.command()(topics.topics)
app.command()(motifs.motifs)
app.command()(evaluate.evaluate)
app.command()(report.report)
app.command()(models.models)
