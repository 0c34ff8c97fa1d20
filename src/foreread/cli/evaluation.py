"""Measuring the methods on the workspace's own reads."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from foreread.cli.options import (
    DATE,
    as_of_option,
    cluster_option,
    explore_option,
    horizon_option,
    json_option,
    open_workspace,
)
from foreread.cli.terminal import plain, print_json, show

if TYPE_CHECKING:
    from rich.table import Table

    from foreread.evaluate.evaluation import Evaluation
    from foreread.evaluate.intervals import Interval


@click.command()
@click.option(
    "--protocol",
    type=click.Choice(["paper", "backtest", "new-papers"]),
    default="backtest",
    help="Default: backtest.",
)
@click.option(
    "--method", "methods", multiple=True, metavar="NAME", help="Default: all that suit the protocol."
)
@click.option("--reader", "readers", multiple=True, metavar="NAME", help="Default: all shared readers.")
@click.option("--cutoff", "--cut-off", type=DATE, help="Default: one horizon before the last read.")
@horizon_option
@explore_option
@as_of_option
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write an HTML report.")
@click.option(
    "--export",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write splits, lists and readers' results.",
)
@cluster_option
@json_option
def evaluate(report: Path | None, export: Path | None, as_json: bool, **options: Any) -> None:
    """Measure how well each method would have predicted later reads.

    \b
    Examples:
      foreread evaluate --protocol paper --report paper.html
      foreread evaluate --protocol backtest --cutoff 2021 --horizon 24
    """
    evaluation = open_workspace().evaluate(**options)
    if as_json:
        for result in evaluation.results:
            print_json(result)
    else:
        _display(evaluation)
    if report:
        evaluation.write_report(report)
        click.echo(f"Wrote {report}", err=True)
    if export:
        evaluation.export(export)
        click.echo(f"Wrote the splits and each reader's results to {export}", err=True)


@click.command()
@as_of_option
@json_option
def tune(as_of: date | None, as_json: bool) -> None:
    """Run the paper's sweeps of h, k and s, and show the best settings.

    \b
    Example:
      foreread tune --json > sweeps.jsonl
    """
    from foreread.evaluate.names import LIST_METRICS
    from foreread.evaluate.sweeps import best_points

    workspace = open_workspace()
    points = workspace.tune(as_of=as_of)
    if as_json:
        for point in points:
            print_json(point)
        return
    rows = {
        "\n".join([best.method, *(f"{name} = {value}" for name, value in best.settings.items())]): [
            getattr(best, metric) for metric in LIST_METRICS
        ]
        for best in best_points(points)
    }
    show(f"The best of {len(points)} settings by future MAP, on {points[0].readers:,} readers")
    show(_table(LIST_METRICS, rows), f"To use any of them, write it in {plain(workspace.settings_file)}")


def _display(evaluation: "Evaluation") -> None:
    from foreread.evaluate.names import FORECAST_METRICS, LIST_METRICS

    results = evaluation.results
    window = f", reads {evaluation.window}" if evaluation.window else ""
    show(f"Protocol {evaluation.protocol}{window}: {len(evaluation.split):,} readers, 95% intervals")
    for metrics in (LIST_METRICS, FORECAST_METRICS):
        rows = {result.method: [getattr(result, metric) for metric in metrics] for result in results}
        if rows := {method: figures for method, figures in rows.items() if any(figures)}:
            show(_table(metrics, rows))
    if compared := [result for result in results if result.versus]:
        rows = {result.method: [result.differences[metric] for metric in LIST_METRICS] for result in compared}
        show(f"Paired differences from {compared[0].versus}", _table(LIST_METRICS, rows, sign="+"))


def _table(metrics: tuple[str, ...], rows: "dict[str, list[Interval | None]]", sign: str = "") -> "Table":
    from rich import box
    from rich.table import Table
    from rich.text import Text

    from foreread.evaluate.names import METRICS

    def cell(figure: "Interval | None") -> Text:
        if figure is None:
            return Text("")
        span = f"\n{figure.low:{sign}.4f} to {figure.high:{sign}.4f}"
        return Text.assemble(f"{figure.mean:{sign}.4f}", (span, "dim"))

    table = Table("Method", *(METRICS[metric] for metric in metrics), box=box.SIMPLE_HEAD)
    for name, figures in rows.items():
        table.add_row(plain(name), *map(cell, figures))
    return table


COMMANDS = [evaluate, tune]
