"""The public data sets, their windows, and a workspace for each that is kept between runs."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from foreread import Workspace
from foreread.classify.vector_cache import user_cache_folder
from foreread.corpus import Corpus

DATA = Path(__file__).parents[2] / "shared" / "data"
TAXONOMIES = {"computing": "computing", "ccs": DATA / "taxonomies" / "acm-ccs-2012.xml"}


@dataclass(frozen=True)
class Windows:
    tuning: date
    reporting: date
    months: int


WINDOWS = {
    "vis": Windows(date(2019, 1, 1), date(2021, 1, 1), 24),
    "acl-cites": Windows(date(2017, 1, 1), date(2018, 1, 1), 12),
    "csindex": Windows(date(2021, 1, 1), date(2023, 1, 1), 24),
    "acl-authors": Windows(date(2022, 1, 1), date(2023, 1, 1), 12),
}


def work_folder() -> Path:
    return user_cache_folder() / "benchmarks"


def workspace_of(name: str, taxonomy: str = "computing", classifier: str = "semantic") -> Workspace:
    workspace = Workspace(work_folder() / f"{name}-{taxonomy}-{classifier}")
    if not workspace.readers():
        workspace.use_taxonomy(TAXONOMIES[taxonomy])
        workspace.use_classifier(classifier)
        workspace.import_(DATA / "histories" / name)
    return workspace


def corpus_of(name: str, taxonomy: str = "computing", classifier: str = "semantic") -> Corpus:
    return workspace_of(name, taxonomy, classifier).corpus()
