"""What a source fetches, sends and costs, in words for the reader who is to agree to it."""

from foreread.sources.prices import cost_in_words
from foreread.sources.source import ABSTRACTS, COMMUNITY, DEFAULT_BUDGET, SET_ASIDE, Source


def in_words(source: Source) -> str:
    if source.service == "arxiv":
        return arxiv_in_words([source.target], f"since {source.options.since}")
    if source.set_aside:
        return f"OpenAlex: {SET_ASIDE}"
    if source.service == "zotero":
        return (
            f"Zotero: the items of {source.target}. It is sent that number and your key; nothing is written."
        )
    return openalex_in_words(source.target, source.options.budget or DEFAULT_BUDGET)


def arxiv_in_words(categories: list[str], period: str) -> str:
    return f"arXiv: the papers in {', '.join(categories)} {period}. It is sent only the category and a date."


def openalex_in_words(target: str, budget: int) -> str:
    fetched, sent = {
        COMMUNITY: (
            "the authors who cite your papers, with their references",
            "your papers' DOIs and arXiv ids",
        ),
        ABSTRACTS: ("the abstracts that your papers lack", "those papers' DOIs and arXiv ids"),
    }.get(target, (f"the works of {target} and their references, as your library", "that ORCID"))
    return f"OpenAlex: {fetched}. It is sent {sent}. At most {cost_in_words(budget)}."
