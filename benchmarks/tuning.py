"""Each baseline's best settings on a tuning window. They are remembered, as the search takes minutes."""

import itertools
import json
from collections.abc import Callable
from functools import partial

from benchmarks.baselines import Baseline
from benchmarks.datasets import work_folder
from foreread.corpus import Corpus
from foreread.recommend import Method

Make = Callable[[Corpus], Method]


def tuned(kind: type[Baseline], task: str, quality: Callable[[Make], float]) -> Make:
    """`task` names what `quality` measures, and must differ where that does."""
    path = work_folder() / "tuned" / f"{task} {kind.__name__}.json"
    found = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    grid = [dict(zip(kind.grid, values, strict=True)) for values in itertools.product(*kind.grid.values())]
    for settings in grid:
        if str(settings) not in found:
            found[str(settings)] = quality(partial(kind, **settings))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(found, indent=1), encoding="utf-8")
    return partial(kind, **max(grid, key=lambda settings: found[str(settings)]))
