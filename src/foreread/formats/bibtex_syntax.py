"""BibTeX's blocks as plain dictionaries: macros expanded, and damaged entries read line by line."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from foreread.errors import ForereadError
from foreread.formats.limits import MAX_ENTRY_CHARACTERS, MAX_EXPANSION, TOO_LONG
from foreread.records import Skipped

# It warns of each block that it gives up on, though we go on to mend or report them all.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

_HEAD = re.compile(r"@(\w*+)[ \t]*+[{(]\s*+(?:([^,=\n]*+)(?:,|\n))?")
_FIELD_START = re.compile(
    r"""(?:^|(?<=[}"],)|(?<=\d,)(?=[ \t]*+\w++[ \t]*+=[ \t]*+[{"]))  # mid-line, more proof is needed
        [ \t]*+([a-zA-Z][\w:.-]++)[ \t]*+=(?=\s*+(?:[{"]|[\w:.-]++[ \t]*+(?:[,\#})]|$)))""",
    re.MULTILINE | re.VERBOSE,
)
_MISSING_COMMA = re.compile(r"""\n[ \t]*+[a-zA-Z][\w-]++[ \t]*+=[ \t]*+(?:[{"]|\w++\s*+\Z)""")
_LAST_LINE = re.compile(r"^[ \t]*+[})][ \t,]*+$", re.MULTILINE)
_DISABLED_ENTRY = re.compile(r"^(?:%|\w++\{[^\s=]*,$)", re.MULTILINE)  # commented out, or without its @
_JOIN_OR_NESTING = re.compile(r'\\.|[{}"#]')


@dataclass(slots=True)
class Record:
    line: int
    type: str
    key: str
    fields: dict[str, str]  # lower-case names; the values are still LaTeX


@dataclass
class Bibliography:
    """The records of one file, with the `wanted` fields only, and its `@comment` blocks."""

    wanted: Collection[str]
    allowance: int  # of characters, so that macros and crossrefs cannot blow a small file up
    records: list[Record | Skipped] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    macros: dict[str, str] = field(default_factory=dict)

    def spend(self, characters: int) -> None:
        self.allowance -= characters
        if self.allowance < 0:
            raise ForereadError(
                f"Macros or crossrefs expand this BibTeX past the limit of {MAX_EXPANSION} times its size; "
                "remove the ones that repeat long texts."
            )

    def expand(self, value: str) -> str:
        """A field's value without its delimiters. An undefined macro stands for its own name."""
        if "#" not in value and value[:1] == "{" and value[-1] == "}":
            return value[1:-1]
        parts = []
        for part in _concatenated(value):
            if part[:1] in ("{", '"'):
                parts.append(part[1:].removesuffix("}" if part[0] == "{" else '"'))
            else:
                parts.append(self.macros.get(part.lower(), part))
                self.spend(len(parts[-1]))
        return "".join(parts)

    def add(self, line: int, type: str, key: str, written: Iterable[tuple[str, str]]) -> None:
        fields: dict[str, str] = {}
        keywords = []
        for name, value in written:
            if (name := _name(name)) in self.wanted:
                if not fields.get(name):
                    fields[name] = self.expand(value)
                elif name == "keywords":  # some publishers repeat the field for each keyword
                    keywords.append(self.expand(value))
        if keywords:
            fields["keywords"] = ",".join([fields["keywords"], *keywords])
        self.records.append(Record(line, type.lower(), key, fields))


def parse(text: str, wanted: Collection[str]) -> Bibliography:
    bibliography = Bibliography(wanted, MAX_EXPANSION * len(text) + MAX_ENTRY_CHARACTERS)
    blocks = [_unwrapped(block) for block in parse_string(text, parse_stack=[]).blocks]
    for block in blocks:  # first, as joined files may use a macro above its definition
        if isinstance(block, model.String):
            bibliography.macros.setdefault(block.key.lower(), bibliography.expand(block.value))
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        if isinstance(block, model.String):
            bibliography.macros[block.key.lower()] = bibliography.expand(block.value)
        elif isinstance(block, model.ExplicitComment):
            bibliography.comments.append(block.comment)
        elif isinstance(block, model.Entry | model.ParsingFailedBlock) and not _in_comment(block, before):
            loose = after.comment if isinstance(after, model.ImplicitComment) else ""
            _add_entry(bibliography, block, loose)
    return bibliography


def _add_entry(bibliography: Bibliography, block: model.Block, after: str) -> None:
    line, raw = (block.start_line or 0) + 1, block.raw or ""
    after = after and _DISABLED_ENTRY.split(after, maxsplit=1)[0]
    if len(raw) > MAX_ENTRY_CHARACTERS:
        bibliography.records.append(Skipped(f"line {line}", TOO_LONG))
    elif isinstance(block, model.Entry) and not _is_damaged(block, after):
        bibliography.add(line, block.entry_type, block.key, [(f.key, f.value) for f in block.fields])
    elif (head := _HEAD.match(raw + after)) and head[1].lower() not in ("comment", "preamble", "string"):
        fields = _fields_by_line((raw + after)[head.end() :])
        bibliography.add(line, head[1], (head[2] or "").strip(), fields)


def _unwrapped(block: model.Block) -> model.Block:
    """The parser sets aside whatever repeats a key or a field."""
    while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
        block = block.ignore_error_block
    return block


def _in_comment(block: model.Block, before: model.Block | None) -> bool:
    """An entry with `%` before each line, or a mail address in running text."""
    if not isinstance(before, model.ImplicitComment):
        return False
    if (before.start_line or 0) + before.comment.count("\n") != block.start_line:
        return False
    raw = block.raw or ""
    commented = before.comment.rpartition("\n")[2].lstrip().startswith("%")
    return "=" not in raw or (commented and raw.count("\n%") == raw.count("\n"))


def _is_damaged(entry: model.Entry, after: str) -> bool:
    """Whether a stray brace ended the entry early, or one field swallowed the next."""
    raw = entry.raw or ""
    if after and not _LAST_LINE.match(raw.rpartition("\n")[2]) and _FIELD_START.search(after):
        return True
    return raw.count("=") > len(entry.fields) and any(
        "=" in f.value and _lacks_comma(f.value) for f in entry.fields
    )


def _lacks_comma(value: str) -> bool:
    if not (found := _MISSING_COMMA.search(value)):
        return False
    own = value[: found.start()].rstrip()
    return own.count("{") == own.count("}") and own.startswith('"') <= own.endswith('"')


def _fields_by_line(body: str) -> Iterator[tuple[str, str]]:
    """Where braces cannot be trusted, a field runs up to the next `name =`."""
    _, *pieces = _FIELD_START.split(body)
    for position in range(0, len(pieces), 2):
        value = _LAST_LINE.split(pieces[position + 1], maxsplit=1)[0].strip().rstrip(",").rstrip()
        yield pieces[position], value if value[:1] in ("{", '"') else value.rstrip("})")


def _concatenated(value: str) -> Iterator[str]:
    depth, quoted, start = 0, False, 0
    for mark in _JOIN_OR_NESTING.finditer(value) if "#" in value else ():
        if mark[0] in "{}":
            depth += 1 if mark[0] == "{" else -1
        elif mark[0] == '"' and depth == 0:
            quoted = not quoted
        elif mark[0] == "#" and depth == 0 and not quoted:
            yield value[start : mark.start()].strip()
            start = mark.end()
    yield value[start:].strip()


@lru_cache(maxsize=1024)
def _name(written: str) -> str:
    """The parser takes comment lines above a field as part of its name."""
    return written.rpartition("\n")[2].strip().lower()
