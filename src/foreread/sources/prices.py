"""What OpenAlex charges against its free daily allowance."""

import os

from foreread.sources.source import OPENALEX_KEY

DOLLARS_A_CALL = 0.0001


def allowance() -> int:
    """List calls a day."""
    return 10_000 if os.environ.get(OPENALEX_KEY, "").strip() else 1000


def cost_in_words(calls: int) -> str:
    return (
        f"{calls:,} list call{'s' * (calls != 1)} (${calls * DOLLARS_A_CALL:.4f} of OpenAlex's "
        f"free ${allowance() * DOLLARS_A_CALL:.2f} a day)"
    )
