"""Putting the app together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles

from foreread.records import DEFAULT_READER
from foreread.web import api, failures, pages
from foreread.web.gate import Gate
from foreread.web.rendering import STATIC, STATIC_ADDRESS
from foreread.web.site import Site
from foreread.web.turns import Turns
from foreread.workspace import Workspace

# Windows takes these from its registry, where they are often wrong.
_MEDIA_TYPES = {
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
}


def create_app(
    workspace: Workspace, *, reader: str = DEFAULT_READER, exposed: bool = False, notice: str | None = None
) -> FastAPI:
    """`exposed` says that other computers can reach it, so that it always asks who is there."""
    site = Site(workspace, reader=reader, exposed=exposed, notice=notice)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        site.refresher.start()
        try:
            yield
        finally:
            site.close()

    app = FastAPI(
        title="foreread",
        version=version("foreread"),
        description=api.DESCRIPTION,
        openapi_url="/api/openapi.json",
        docs_url=None,  # both viewers load their scripts from another site
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
        exception_handlers=dict.fromkeys(failures.EXPECTED, failures.failure_response),
    )
    app.state.site = site
    app.add_middleware(Turns)
    app.add_middleware(Gate, site=site)
    for router in pages.ROUTERS:
        app.include_router(router, include_in_schema=False)
    app.include_router(api.router)
    app.mount(STATIC_ADDRESS, _Static(directory=STATIC))
    return app


class _Static(StaticFiles):
    def file_response(self, full_path: Any, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        response.headers["Content-Type"] = _MEDIA_TYPES[str(full_path).rpartition(".")[2]]
        response.headers["Cache-Control"] = "max-age=31536000, immutable"
        return response
