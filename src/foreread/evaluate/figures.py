"""Our versions of the paper's figures 4 to 7, as SVG. Future MAP never appears alone."""

import io
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from foreread.evaluate.compare import MethodResult
from foreread.evaluate.names import LIST_METRICS, METRICS
from foreread.evaluate.sweeps import SweepPoint

_INK, _ACCENT = "#2b6a8f", "#b3541e"


def comparison(results: list[MethodResult]) -> str:
    figure = Figure((10, 1 + 0.38 * len(results)), layout="constrained")
    for axes, metric in _panels(figure):
        means, lows, highs = _bounds(results, metric)
        errors = np.abs([means - lows, highs - means])
        axes.barh(range(len(results)), means, 0.65, xerr=errors, color=_INK, capsize=3)
        axes.set_yticks(range(len(results)), [result.method for result in results], parse_math=False)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.invert_yaxis()
        axes.label_outer()
    return _svg(figure)


def line_sweep(points: list[SweepPoint], setting: str, symbol: str, papers_choice: int) -> str:
    figure = Figure((10, 2.9), layout="constrained")
    values = [point.settings[setting] for point in points]
    for axes, metric in _panels(figure):
        means, lows, highs = _bounds(points, metric)
        axes.fill_between(values, lows, highs, color=_INK, alpha=0.15, linewidth=0)
        axes.plot(values, means, color=_INK, marker="o", markersize=3)
        axes.axvline(papers_choice, color=_ACCENT, linestyle="--", linewidth=1)
        axes.set_xlabel(symbol)
    return _svg(figure)


def grid_sweep(points: list[SweepPoint], papers_choice: tuple[int, int]) -> str:
    figure = Figure((10, 2.9), layout="constrained")
    hs, ks = (sorted({point.settings[setting] for point in points}) for setting in "hk")
    for axes, metric in _panels(figure):
        means = _bounds(points, metric)[0].reshape(len(hs), len(ks))
        figure.colorbar(axes.pcolormesh(hs, ks, means.T, cmap="Blues"))
        axes.plot(*papers_choice, marker="o", color=_ACCENT, markeredgecolor="white")
        axes.set_xlabel("h")
    figure.axes[0].set_ylabel("k")  # on the others it would seem to name a colour bar
    return _svg(figure)


def _panels(figure: Figure) -> Iterator[tuple[Axes, str]]:
    for axes, metric in zip(figure.subplots(1, len(LIST_METRICS)), LIST_METRICS, strict=True):
        axes.set_title(METRICS[metric], fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
        yield axes, metric


def _bounds(rows: list[MethodResult] | list[SweepPoint], metric: str) -> np.ndarray:
    figures = [getattr(row, metric) for row in rows]
    return np.array([(figure.mean, figure.low, figure.high) for figure in figures]).T


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()
