"""Results as the Markdown that the docs show."""

from collections.abc import Iterable, Sequence


def print_table(title: str, rows: Iterable[Sequence[object]]) -> None:
    """The first row is the header. Rows are printed as they arrive."""
    print(f"\n## {title}\n")
    for number, row in enumerate(rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
        if number == 0:
            print("| --- " * len(row) + "|")


def duration(seconds: float) -> str:
    value, unit = (seconds, "s") if seconds >= 1 else (seconds * 1000, "ms")
    return f"{value:,.{(value < 1) + (value < 10)}f} {unit}"
