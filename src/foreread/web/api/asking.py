"""Which reader a request is about."""

from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Query
from starlette.exceptions import HTTPException

from foreread.store.readers import LONGEST_NAME, clean_name
from foreread.web.site import Visiting, Visitor

_PRINTABLE = r"^[^\x00-\x1f\x7f-\x9f]+$"
_Name = Annotated[
    str | None,
    Query(max_length=LONGEST_NAME, pattern=_PRINTABLE, description="Default: the token's own reader."),
]


async def _acting_for(visitor: Visiting, reader: _Name = None) -> Visitor:
    name = visitor.reader if reader is None else clean_name(reader)
    if name != visitor.reader and (not visitor.serves_others or visitor.workspace.member(name)):
        raise HTTPException(403, f"This token may not act for '{name}'; leave out the reader, or use theirs.")
    return replace(visitor, reader=name)


Asking = Annotated[Visitor, Depends(_acting_for)]
