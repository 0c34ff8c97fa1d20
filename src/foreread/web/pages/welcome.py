"""The first visit: a library or a few topics, then papers to choose from."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from foreread.errors import InvalidValueError
from foreread.web.gate import UPLOAD_BYTES
from foreread.web.pages import fields
from foreread.web.rendering import page, redirect
from foreread.web.site import Visiting

router = APIRouter()

MOST_TOPICS = 50
_UNSAFE_IN_A_NAME = re.compile(r"[^\w .()+,-]|^[. ]+|[. ]+$")


@router.get("/welcome")
def welcome(request: Request, visitor: Visiting) -> Response:
    if visitor.site.jobs.busy(visitor.reader):
        return redirect("/progress")
    workspace = visitor.workspace
    others = not visitor.site.has_accounts and workspace.has_other_readers(visitor.reader)
    return page(request, "welcome.html", areas=workspace.outline(), limit=UPLOAD_BYTES, others=others)


@router.post("/welcome/topics")
def pick_topics(visitor: Visiting, topic: Annotated[list[str] | None, Form()] = None) -> Response:
    if not topic or len(topic) > MOST_TOPICS:
        raise InvalidValueError(f"Pick from 1 to {MOST_TOPICS} topics.")
    visitor.workspace.steer_all("boost", topic, reader=visitor.reader)
    return redirect("/welcome/fetch")


@router.get("/welcome/fetch")
def plan_fetch(request: Request, visitor: Visiting) -> Response:
    return page(request, "fetch.html", plan=visitor.answers.plan_start(visitor.reader))


@router.post("/welcome/fetch")
def fetch(
    visitor: Visiting,
    category: Annotated[list[str], Form(max_length=MOST_TOPICS, default_factory=list)],
    community: fields.Flag = False,
    author: fields.Name = "",
) -> Response:
    agreed = {"categories": category, "budget": None if community else 0, "author": author.strip() or None}
    visitor.site.jobs.fetch(visitor.reader, "start", "Fetching papers", **agreed)
    return redirect("/progress")


@router.post("/upload")
def upload(visitor: Visiting, file: UploadFile, then: fields.Field = "/sources") -> Response:
    # The name serves only in messages, and as a hint at the format.
    name = _UNSAFE_IN_A_NAME.sub("_", (file.filename or "")[-60:]) or "library"
    folder = TemporaryDirectory(prefix="foreread-")
    path = Path(folder.name, name)
    with path.open("wb") as copy:
        shutil.copyfileobj(file.file, copy)
    visitor.site.jobs.upload(visitor.reader, folder, path, then)
    return redirect("/progress")


@router.get("/progress")
def progress(request: Request, visitor: Visiting) -> Response:
    jobs = visitor.site.jobs
    if (job := jobs.latest(visitor.reader)) is None:
        return redirect("/")
    return page(request, "progress.html", job=job, finished=job.finished.is_set(), step=jobs.step(job))
