"""My tree, Next and Community."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from foreread.store.labs import LARGEST_LAB
from foreread.web import picture
from foreread.web.rendering import page
from foreread.web.site import Visiting

router = APIRouter()

DETAILS = (8, 14, 28, 56, 112)  # how many tips the picture has at each level of detail


@router.get("/tree")
def my_tree(
    request: Request,
    visitor: Visiting,
    concept: str = "",
    detail: Annotated[int, Query(ge=0, lt=len(DETAILS))] = 1,
    back: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    """`back` counts periods of the reader's history from the latest."""
    tree = visitor.answers.tree_view(visitor.reader, concept=concept, leaves=DETAILS[detail], back=back)
    opened = tree.opened.branch.concept if tree.opened else None
    steers = visitor.workspace.steering(visitor.reader)
    return page(
        request,
        "tree.html",
        tree=tree,
        pictures={"wide": picture.wide(tree.root), "narrow": picture.narrow(tree.root)},
        detail=detail,
        finer=tree.cut and detail + 1 < len(DETAILS),
        back=min(back, max(len(tree.periods) - 1, 0)),
        steers=[steer for steer in steers if steer.action in ("boost", "mute")],
        opened_id=opened.id if opened else "",
    )


@router.get("/next")
def next_topics(request: Request, visitor: Visiting) -> Response:
    forecast = visitor.ask(visitor.workspace.forecast)
    steers = visitor.workspace.steering(visitor.reader)
    return page(request, "next.html", forecast=forecast, steers=steers)


@router.get("/community")
def community(request: Request, visitor: Visiting) -> Response:
    answers = visitor.answers
    shared = answers.is_shared(visitor.reader)
    return page(
        request,
        "community.html",
        circle=answers.circle(visitor.reader),
        lab=answers.lab(),
        shared=shared,
        largest_lab=LARGEST_LAB,
    )
