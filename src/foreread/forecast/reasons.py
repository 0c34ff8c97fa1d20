"""Why a concept is forecast for a reader, and which papers lead there."""

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, Floats, Ints, Mask
from foreread.corpus import Corpus
from foreread.corpus.days import NEVER, YEAR
from foreread.forecast.signals import Concepts
from foreread.recommend.candidates import Pool
from foreread.recommend.default import ON_TOPIC
from foreread.recommend.read_papers import add_readership
from foreread.signals.tastes import Tastes

_FIRST_PAPERS = 3
_TEXT_WEIGHT = 1.5
_MAIN_INTERESTS = 8
_NOTABLE_SHARE = 0.02  # of recent reads
_NOTABLE_GROWTH = 1.3


def reasons(tastes: Tastes, concepts: Ints) -> list[list[list[str]]]:
    """By reader and place."""
    corpus, labels = tastes.corpus, tastes.corpus.taxonomy.labels
    known, lately = corpus.derived(Concepts), corpus.derived(_lately)
    interests = (tastes.weights @ corpus.content.concepts).toarray()
    all_reasons = []
    for reader, forecast in enumerate(concepts):
        forecast = forecast[forecast != NOTHING]
        own = np.flatnonzero(interests[reader])
        own = own[np.argsort(-interests[reader, own], kind="stable")]
        neighbours = tastes.neighbours[reader][tastes.neighbours[reader] != NOTHING]
        entry_days = _entry_days(corpus, neighbours)
        closeness = known.vectors[forecast] @ known.vectors[own].T
        together = known.on_both[forecast].toarray()[:, own]
        listed = []
        for place, concept in enumerate(forecast.tolist()):
            told = [_community_reason(entry_days, concept, own[:_MAIN_INTERESTS], labels)]
            if len(own):
                nearest = closeness[place].argmax()
                shared = f", and {together[place, nearest]:,.0f} papers here are on both" * bool(
                    together[place, nearest] > 1
                )
                told.append(f"Among your topics it is closest to {labels[own[nearest]]}{shared}")
            before, now = lately[:, concept]
            if now >= _NOTABLE_SHARE:
                growth = f", up from {before:.0%} the year before" * bool(
                    now > _NOTABLE_GROWTH * before > 0.007
                )
                told.append(f"{now:.0%} of the last year's reads here are on it{growth}")
            listed.append([reason for reason in told if reason] or ["Its papers are close to yours"])
        all_reasons.append(listed)
    return all_reasons


def first_papers(tastes: Tastes, concepts: Ints, allowed: Mask) -> Ints:
    """Readers × concepts × 3: the papers on each concept that suit the reader best."""
    first = np.full((*concepts.shape, _FIRST_PAPERS), NOTHING)
    by_concept, on_any = tastes.corpus.derived(_papers_by_concept), np.zeros_like(allowed)
    on_any[by_concept[np.unique(concepts[concepts != NOTHING])].indices] = True
    pool = Pool(tastes, allowed & on_any)
    pool.rough += tastes.texts.vectors.products(_TEXT_WEIGHT * tastes.direction, pool.papers)
    add_readership(pool)
    for reader, place in np.argwhere(concepts != NOTHING).tolist():
        entries = slice(*by_concept.indptr[concepts[reader, place] :][:2])
        carriers = pool.columns.take(by_concept.indices[entries])
        weights, carriers = by_concept.data[entries][carriers != NOTHING], carriers[carriers != NOTHING]
        fit = pool.rough[reader].take(carriers) + ON_TOPIC * weights
        for turn in range(min(_FIRST_PAPERS, int(np.isfinite(fit).sum()))):
            best = fit.argmax()
            first[reader, place, turn], fit[best] = pool.papers[carriers[best]], -np.inf
            pool.rough[reader, carriers[best]] -= 1  # so that the next concept brings others, if as good
    return first


def _papers_by_concept(corpus: Corpus) -> sparse.csr_array:
    return corpus.content.concepts.T.tocsr()


def _community_reason(entry_days: Ints, concept: int, own: Ints, labels: tuple[str, ...]) -> str:
    there = entry_days[entry_days[:, concept] != NEVER]
    of_all = f"of your {len(entry_days)} closest readers"
    came_after = (there[:, own] < there[:, [concept]]).sum(axis=0)
    if came_after.max(initial=0) >= max(2, len(there) / 2):
        return f"{came_after.max()} {of_all} moved here after {labels[own[came_after.argmax()]]}"
    return f"{len(there)} {of_all} read about it" if len(there) else ""


def _entry_days(corpus: Corpus, readers: Ints) -> Ints:
    """Those shared readers × concepts: the day of their first paper on each, or NEVER."""
    theirs = corpus.histories[readers]
    carried = corpus.carries[theirs.papers]
    reads = np.repeat(np.arange(len(theirs.papers)), np.diff(carried.indptr))
    days = np.full((len(readers), len(corpus.taxonomy)), NEVER, np.int32)
    # Without a date there is no telling what came first.
    np.minimum.at(
        days, (theirs.readers[reads], carried.indices), np.where(theirs.days, theirs.days, NEVER - 1)[reads]
    )
    return days


def _lately(corpus: Corpus) -> Floats:
    """Each concept's share of the reads of the year before last, and of the last year."""
    everyone = corpus.histories
    years = (corpus.last_day - everyone.days).clip(min=0) // int(YEAR)
    reads = np.array(
        [np.bincount(everyone.papers[years == year], minlength=len(corpus.catalogue)) for year in (1, 0)]
    )
    totals = reads.sum(axis=1, keepdims=True)
    return np.asarray(reads @ corpus.carries / totals.clip(min=1) * (totals >= 200))
