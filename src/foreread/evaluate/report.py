"""One self-contained HTML page for an evaluation."""

import base64

from jinja2 import Environment, PackageLoader, StrictUndefined

from foreread.evaluate import figures
from foreread.evaluate.evaluation import Evaluation
from foreread.evaluate.names import FORECAST_METRICS, LIST_METRICS, METRICS
from foreread.evaluate.sweeps import best_points
from foreread.settings import Settings

PUBLISHED_MAP = {"cct": 0.53, "neighbours": 0.41, "ubcf": 0.29, "dntc": 0.25}


def report(evaluation: Evaluation) -> str:
    drawn = {"comparison": figures.comparison(evaluation.results)}
    sweeps = evaluation.sweeps if evaluation.protocol == "paper" else []
    if sweeps:
        papers = Settings()
        of = {method: [point for point in sweeps if point.method == method] for method in PUBLISHED_MAP}
        drawn["neighbours"] = figures.line_sweep(of["neighbours"], "neighbours_h", "h", papers.neighbours_h)
        drawn["cct"] = figures.grid_sweep(of["cct"], (papers.h, papers.k))
        drawn["ubcf"] = figures.line_sweep(of["ubcf"], "s", "s", papers.s)

    ranked = sorted(evaluation.results, key=lambda result: -result.future_map.mean)
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("report.html").render(
        evaluation=evaluation,
        figures={name: base64.b64encode(svg.encode()).decode() for name, svg in drawn.items()},
        best={point.method: point for point in best_points(sweeps)},
        order=[result.method for result in ranked if result.method in PUBLISHED_MAP],
        published=PUBLISHED_MAP,
        names=METRICS,
        list_metrics=LIST_METRICS,
        forecast_metrics=FORECAST_METRICS,
    )
