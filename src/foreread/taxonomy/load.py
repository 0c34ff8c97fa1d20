"""From what the user chose to a vocabulary."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from foreread.errors import ForereadError
from foreread.taxonomy import ccs, computing
from foreread.taxonomy.vocabulary import Vocabulary


def texts_of(sources: Sequence[str | Path], downloads: Path) -> dict[str, str]:
    """The text of each file that the names or paths stand for, by file name; none for `computing`."""
    from foreread.formats.files import open_text

    if list(sources) == [computing.NAME]:
        return {}
    if list(sources) == [ccs.NAME]:
        from foreread.taxonomy.download import ccs_files

        sources = ccs_files(downloads)
    texts: dict[str, str] = {}
    for path in (Path(source).expanduser() for source in sources):
        if not path.is_file():
            raise ForereadError(f"There is no file {path}; give {computing.NAME}, {ccs.NAME} or a SKOS file.")
        with open_text(path) as file:
            texts[str(path) if path.name in texts else path.name] = file.read()
    return texts


def vocabulary_of(texts: Mapping[str, str], language: str) -> Vocabulary:
    if not texts:
        return Vocabulary.of(computing.NAME, computing.nodes())

    from foreread.taxonomy.skos import read_skos

    nodes = read_skos(texts, language)
    if ccs.is_ccs(nodes):
        return Vocabulary.of(ccs.NAME, ccs.joined(nodes)).borrowing(computing.nodes())
    return Vocabulary.of(", ".join(texts), nodes)
