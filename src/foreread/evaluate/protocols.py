"""From a protocol's name and options to its methods and its split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from foreread.corpus import Corpus, Histories
from foreread.corpus.days import UNDATED, last_of, months_after
from foreread.corpus.split import Split, backtest_split, latest_cutoff, new_papers_split, paper_split
from foreread.errors import ForereadError, InvalidValueError
from foreread.recommend import METHODS, PAPER_METHODS, MethodFactory, method_named

DEFAULT_METHODS = {
    "paper": PAPER_METHODS,
    "backtest": tuple(METHODS),
    "new-papers": ("foreread", "similar", "dntc"),  # the others need somebody to have read a paper
}
_NEEDS = {
    "paper": "5 reads, two dates and a concept that is new in their later reads",
    "backtest": "5 reads before the cut-off and 3 in the window after it",
    "new-papers": "5 reads before the cut-off and 2 of papers published in the window after it",
}


@dataclass(frozen=True)
class Window:
    cutoff: date
    months: int

    def __str__(self) -> str:
        return f"from {self.cutoff} to before {months_after(self.cutoff, self.months)}"


def methods_for(
    protocol: str, methods: Sequence[str] | Mapping[str, MethodFactory | str]
) -> dict[str, MethodFactory]:
    """By label: those given, or else all that suit the protocol."""
    if protocol not in DEFAULT_METHODS:
        raise InvalidValueError(
            f"There is no protocol {protocol!r}; choose from {', '.join(DEFAULT_METHODS)}."
        )
    methods = methods or DEFAULT_METHODS[protocol]
    chosen = methods if isinstance(methods, Mapping) else {name: name for name in methods}
    return {label: method_named(it) if isinstance(it, str) else it for label, it in chosen.items()}


def split_by(
    protocol: str, corpus: Corpus, readers: Histories, cutoff: date | None, months: int
) -> tuple[Split, Window | None]:
    """Without a cut-off, the window ends with the readers' last read."""
    last_day = last_of(readers.days)
    if last_day == UNDATED:
        raise ForereadError(
            "There are no dated reads to evaluate on: import a library or data set with dates."
        )
    if protocol == "paper":
        if cutoff:
            raise InvalidValueError(
                "The paper's protocol has no cut-off; use one with backtest or new-papers."
            )
        split, window = paper_split(corpus, readers), None
    else:
        window = Window(cutoff or latest_cutoff(last_day, months), months)
        make = backtest_split if protocol == "backtest" else new_papers_split
        split = make(corpus, readers, window.cutoff, months)
    if not len(split):
        advice = f" ({window}); try another cut-off or horizon" if window else ""
        if readers.where(readers.days != UNDATED).day_counts.max(initial=0) < 2:
            advice = "; that takes reads which were added on different days"
        raise ForereadError(f"No reader has {_NEEDS[protocol]}{advice}.")
    if protocol == "backtest" and split.candidates.sum() <= split.past.counts.min():
        raise ForereadError(
            "A backtest recommends what other readers had read, and there is nothing of that: "
            "add a community, or use the protocol new-papers."
        )
    return split, window
