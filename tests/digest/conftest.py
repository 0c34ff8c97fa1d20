from tests.stand_ins.fixtures import arxiv, clock, openalex, services, workspace, zotero  # noqa: F401
