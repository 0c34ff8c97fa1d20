"""What the first step would fetch for a reader who has nothing to choose from."""

from collections.abc import Sequence

from foreread.records import Paper
from foreread.sources.prices import DOLLARS_A_CALL
from foreread.sources.source import COMMUNITY, DEFAULT_DAYS, PRIVATE_LIBRARY, StartPlan, doi_of
from foreread.sources.wording import arxiv_in_words, openalex_in_words

_NO_IDENTIFIERS = "No community yet: it is found through the DOIs and arXiv ids in a library."


def plan(
    reader: str, library: Sequence[Paper], categories: list[str], budget: int, private: bool
) -> StartPlan:
    steps, notes = [], []
    if categories:
        steps.append(arxiv_in_words(categories, f"of the last {DEFAULT_DAYS} days"))
    else:
        notes.append(
            "No arXiv category suggests itself: import a library, boost a concept or name a category."
        )
    if private and categories:
        notes.append(
            "Everyone in this workspace will see these categories' papers, though not who asked for them."
        )
    if budget and (private or not any(map(doi_of, library))):
        notes.append(PRIVATE_LIBRARY if private else _NO_IDENTIFIERS)
        budget = 0
    if budget:
        steps.append(openalex_in_words(COMMUNITY, budget))
    return StartPlan(reader, categories, DEFAULT_DAYS, budget, budget * DOLLARS_A_CALL, private, steps, notes)
