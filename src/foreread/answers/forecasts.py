# Interim forecast; the lead is writing the real one behind the same interface.
import numpy as np

from foreread.results import FirstPaper, Forecast, ForecastConcept


def forecasts(view, settings):
    corpus = view.corpus
    for row, name in enumerate(view.readers.names):
        score = (
            (corpus.popularity + 1)
            @ corpus.carries
            * (corpus.concepts_of(view.readers[row : row + 1]).toarray()[0] == 0)
        )
        concepts = []
        for c in np.argsort(-score)[: settings.top]:
            if score[c]:
                rows = np.flatnonzero(corpus.papers_on(np.arange(len(score)) == c) & corpus.known)[:3]
                papers = view.papers(rows)
                first = [
                    FirstPaper(papers[r].id, papers[r].title, papers[r].year, papers[r].link) for r in rows
                ]
                concepts.append(
                    ForecastConcept(
                        corpus.taxonomy.ids[c], corpus.taxonomy.labels[c], None, ["Often read here"], first
                    )
                )
        yield Forecast(name, settings.horizon, concepts, [], None, [])
