"""Recommended papers, with their reasons in words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import tee

import numpy as np

from foreread.answers.concepts import beneath, concept_named
from foreread.answers.view import View
from foreread.arrays import NOTHING, Mask
from foreread.batches import tracked
from foreread.classify.classifier import concepts_of
from foreread.cluster import Cluster
from foreread.corpus import Corpus, Histories
from foreread.corpus.days import UNDATED, day_of
from foreread.corpus.names import shared_author
from foreread.errors import NotFoundError
from foreread.recommend import method_named
from foreread.recommend.default import Foreread, MoreLikeThese
from foreread.recommend.method import Method, Ranking, Reason, Request, rank_each
from foreread.records import Paper, shown_name
from foreread.results import Recommendation, Recommendations
from foreread.settings import Settings

_TITLE_IN_A_REASON = 80


@dataclass(frozen=True)
class Filter:
    since: date | None
    until: date | None
    concepts: Sequence[str]
    exclude: Sequence[str]

    def passes(self, corpus: Corpus) -> Mask:
        published, taxonomy = corpus.catalogue.published, corpus.taxonomy
        passing = published >= day_of(self.since)
        if self.until:
            passing &= (published != UNDATED) & (published <= day_of(self.until))
        if self.concepts:
            passing &= corpus.papers_on(
                beneath(taxonomy, (concept_named(taxonomy, it) for it in self.concepts))
            )
        passing[corpus.catalogue.rows_of(self.exclude)] = False
        return passing


def recommendations(
    view: View,
    settings: Settings,
    method_name: str,
    wanted: Filter,
    seeds: Mapping[str, list[str]] | None,
    cluster: Cluster | None = None,
) -> Iterator[Recommendations]:
    """`seeds` gives each reader papers to start from instead of their library."""
    corpus, passing, factory = view.corpus, wanted.passes(view.corpus), method_named(method_name)
    top = min(settings.top, max(len(passing), 1))
    notes = []
    method: Method
    if factory is Foreread and seeds is not None:
        method = MoreLikeThese(corpus, settings)
    elif factory is Foreread:
        method = Foreread(corpus, settings, models := view.models(settings.horizon))
        if models.read_papers is None and models.new_papers is None:
            notes = ["Ranked with fixed default weights: there is too little dated history to learn from."]
    else:
        method = factory(corpus, settings)

    def batches() -> Iterator[tuple[Histories, Mask, Request]]:
        for group, steering in view.groups():
            allowed = steering.allowed & passing
            if seeds is None:
                request = Request(group, allowed, top, explain=True, boosted=steering.boosted)
                yield from ((batch.readers, allowed, batch) for batch in request.batches())
            else:
                readers = (group[row : row + 1] for row in range(len(group)))
                yield from ((one, allowed, _seeded(corpus, one, seeds, allowed, top)) for one in readers)

    def answers() -> Iterator[Recommendations]:
        asked, to_rank = tee(batches())
        rankings = rank_each(method, (request for *_, request in to_rank), cluster)
        for (batch, allowed, _), ranking in zip(asked, rankings, strict=True):
            for row, papers in enumerate(_described(view, batch, ranking)):
                why_empty = [] if papers else [_why_empty(corpus, batch[row : row + 1], allowed, method_name)]
                yield Recommendations(batch.names[row], method_name, papers, why_empty or notes)

    yield from tracked(answers(), "Ranking", len(view.readers))


def _seeded(
    corpus: Corpus, reader: Histories, seeds: Mapping[str, list[str]], allowed: Mask, top: int
) -> Request:
    rows = corpus.catalogue.rows_of(seeds[reader.names[0]])
    if not len(rows):
        raise NotFoundError(f"Reader {reader.names[0]!r} has no papers there to start from; check the name.")
    start = Histories.from_posts(reader.names, rows * 0, rows, np.full(len(rows), UNDATED), len(allowed))
    allowed = allowed.copy()
    allowed[reader.papers] = False
    return Request(start, allowed, top, explain=True)


def _described(view: View, readers: Histories, ranking: Ranking) -> Iterator[list[Recommendation]]:
    assert ranking.reasons is not None
    cited = [
        why.paper for whole in ranking.reasons for some in whole for why in some if why.paper is not None
    ]
    metadata = view.papers(np.concatenate([ranking.papers.ravel(), np.array(cited, int)]))
    entered = view.corpus.entered_by(readers)
    index = view.corpus.taxonomy.index
    for reader, reasons in enumerate(ranking.reasons):
        listed = []
        for row, score, whys in zip(
            ranking.papers[reader].tolist(), ranking.scores[reader], reasons, strict=False
        ):
            if row == NOTHING or row not in metadata:
                continue
            paper = metadata[row]
            concepts = concepts_of(view.corpus.content.concepts, row, view.corpus.taxonomy)
            new = [concept.id for concept in concepts if not entered[reader, index[concept.id]]]
            texts = [text for why in whys if (text := _in_words(why, paper, metadata))]
            about = paper.abstract, paper.authors, paper.year, paper.published, paper.venue, paper.link
            listed.append(
                Recommendation(str(paper.id), paper.title, float(score), texts, concepts, new, *about)
            )
        yield listed


def _in_words(reason: Reason, paper: Paper, metadata: Mapping[int, Paper]) -> str | None:
    """None if the other paper has been deleted, or the shared author turns out to be a namesake."""
    if reason.paper is None:
        return reason.text
    if not (other := metadata.get(reason.paper)):
        return None
    title = other.title
    if len(title) > _TITLE_IN_A_REASON:
        title = title[:_TITLE_IN_A_REASON].rsplit(" ", 1)[0] + "…"
    if not reason.names_author:
        return f"{reason.text} “{title}”"
    author = shared_author(paper.authors, other.authors)
    return author and f"{shown_name(author)} {reason.text} “{title}”"


def _why_empty(corpus: Corpus, reader: Histories, allowed: Mask, method: str) -> str:
    unread = corpus.known.copy()
    unread[reader.papers] = False
    if not len(reader.papers) and not unread.any():
        return "There are no papers yet: `foreread import FILE` adds a library."
    if not unread.any():
        return "You hold every paper here: `foreread start` fetches new papers and a community."
    if not (unread & allowed).any():
        return "No unread paper passes the filters, mutes and dismissals."
    if not len(reader.papers):
        return (
            f"Reader {reader.names[0]!r} has no reads yet: import a library, or name another with --reader. "
            "On a server, papers that are new to it count after its next refresh."
        )
    return f"The method {method} found nothing among other readers' papers: try the default method."
