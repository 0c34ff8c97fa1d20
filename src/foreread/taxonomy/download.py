"""Fetching ACM's two files, which are not ours to ship."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from foreread.errors import ForereadError
from foreread.sources.http import ServiceError, download

_MAX_BYTES = 4 * 2**20

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Edition:
    file: str
    sha256: str
    addresses: tuple[str, ...]


EDITIONS = (
    Edition(
        "acm-ccs-2012.xml",
        "6634587c63ef3c0579cf280d82b04796454dcc78347de4fc1fdc7cefad844e91",
        (
            "https://dl.acm.org/pb-assets/dl_ccs/acm_ccs2012-1626988337597.xml",
            "https://raw.githubusercontent.com/s246wv/ISARC-bibtex-rdf/"
            "b3e31bfeb9ce5303f271ddd39f7006dd4455f2ba/acm_ccs_emb/acm_ccs2012-1626988337597.xml",
        ),
    ),
    Edition(
        "acm-ccs-2012-with-synonyms.xml",
        "ab090f3fd490d167d040c076f4069e75d916fb0693506e7f2aa650f1f82e6f57",
        (
            "https://raw.githubusercontent.com/cli99/acm-ccs/"
            "48644c2ed653833115515c5e59bf2cb2452f1830/ACMComputingClassificationSystemSKOSTaxonomy.xml",
        ),
    ),
)


def ccs_files(folder: Path) -> list[Path]:
    """Both editions in `folder`, downloaded unless they are there and intact."""
    folder.mkdir(parents=True, exist_ok=True)
    for edition in EDITIONS:
        path = folder / edition.file
        if not (path.is_file() and _is_intact(path.read_bytes(), edition)):
            path.write_bytes(_download(edition))
    return [folder / edition.file for edition in EDITIONS]


def _is_intact(content: bytes, edition: Edition) -> bool:
    return hashlib.sha256(content).hexdigest() == edition.sha256


def _download(edition: Edition) -> bytes:
    for address in edition.addresses:
        host = urlsplit(address).netloc
        logger.info("Downloading %s from %s.", edition.file, host)
        try:
            content = download(address, name=host, limit=_MAX_BYTES)
        except ServiceError as error:
            cause = str(error).partition(";")[0].rstrip(".")  # its cure is not ours
        else:
            if _is_intact(content, edition):
                return content
            cause = f"the copy at {host} has another SHA-256"
    raise ForereadError(
        f"Cannot download {edition.file} ({cause}); save the SKOS file from https://dl.acm.org/ccs "
        "and run `foreread taxonomy use FILE`."
    )
