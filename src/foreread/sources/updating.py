"""Giving each source its turn, so that no failure costs another."""

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING

from foreread.errors import ForereadError
from foreread.sources import arxiv, community, lookups, zotero
from foreread.sources.openalex import BudgetSpentError
from foreread.sources.source import ABSTRACTS, COMMUNITY, SET_ASIDE, Source, SyncReport
from foreread.sources.sync import Sync
from foreread.store.sources import save_outcome

if TYPE_CHECKING:
    from foreread.workspace.library import LibraryWorkspace

logger = logging.getLogger(__name__)


def sync_all(workspace: "LibraryWorkspace", sources: Iterable[Source]) -> list[SyncReport]:
    harvested: dict[str, tuple[str, str]] = {}
    reports = []
    # Libraries come first, since abstracts and communities follow from them.
    for source in sorted(
        sources, key=lambda source: (source.target == ABSTRACTS, source.target == COMMUNITY)
    ):
        sync = Sync(workspace, source)
        try:
            _run(sync, harvested)
        except BudgetSpentError:
            sync.report.notes.append(
                "Today's budget is spent; an update after midnight UTC goes on from here."
            )
        except ForereadError as error:
            sync.report.error = str(error)
        except Exception as error:
            logger.debug("%s failed.", source.name, exc_info=True)
            sync.report.error = f"{type(error).__name__}: {str(error)[:200]}; if it lasts, please report it."
        save_outcome(workspace.database, source.id, sync.report.error)
        reports.append(sync.report)
    return reports


def _run(sync: Sync, harvested: dict[str, tuple[str, str]]) -> None:
    if sync.source.set_aside:
        sync.report.notes.append(SET_ASIDE)
    elif sync.source.service == "arxiv":
        arxiv.sync_category(sync, harvested)
    elif sync.source.service == "zotero":
        zotero.sync_library(sync)
    elif sync.source.target == COMMUNITY:
        community.sync_community(sync)
    elif sync.source.target == ABSTRACTS:
        lookups.sync_abstracts(sync)
    else:
        lookups.sync_orcid(sync)
