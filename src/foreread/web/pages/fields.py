"""The kinds of value that forms send."""

from typing import Annotated

from fastapi import Form

Field = Annotated[str, Form()]
Name = Annotated[str, Form(max_length=200)]
Flag = Annotated[bool, Form()]
