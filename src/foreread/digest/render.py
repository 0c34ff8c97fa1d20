"""A digest as Markdown, HTML or an Atom feed. In each, a paper's words stay words."""

import re
from collections.abc import Sequence
from functools import cache
from urllib.parse import quote
from uuid import UUID, uuid5

from jinja2 import Environment, PackageLoader, StrictUndefined

from foreread.digest.digest import Digest

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|~$#]|&(?=#?\w+;)|^[-+=]|(?<=[0-9])[.)](?= |$)")


def markdown(digest: Digest) -> str:
    blocks = [f"# {_escaped(digest.title)}", *map(_escaped_note, digest.notes)]
    for paper in digest.papers:
        title = _escaped(paper.title)
        link = paper.link and quote(paper.link, safe="%/:?#=&@+,;", errors="ignore")
        blocks += [f"## [{title}]({link})" if link else f"## {title}"]
        blocks += map(_escaped, (paper.byline, paper.abstract))
        if paper.reasons:
            blocks.append(f"**Why:** {_escaped('; '.join(paper.reasons))}")
    if digest.concepts:
        blocks.append(f"## Topics you may move into within {digest.horizon} months")
        lines = [
            f"- **{_escaped(one.label)}**{_chance(one.probability)}: {_escaped('; '.join(one.reasons))}"
            for one in digest.concepts
        ]
        blocks.append("\n".join(line.removesuffix(": ") for line in lines))
    return "\n\n".join(filter(None, blocks)) + "\n"


def html(digest: Digest) -> str:
    return _filled("digest.html", digest=digest)


def atom(digests: Sequence[Digest], feed_id: UUID, address: str | None = None) -> str:
    """At least one digest, newest first. Each paper is an entry, and so is each digest's forecast."""
    return _filled("feed.xml", digests=digests, feed_id=feed_id, address=address, uuid5=uuid5)


def _chance(probability: float | None) -> str:
    return "" if probability is None else f" ({probability:.0%})"


def _escaped(text: str) -> str:
    def escape(sign: re.Match[str]) -> str:
        # A number with a full stop starts a list, but only at the start of a line.
        harmless = sign[0] in ".)" and not (sign.start() < 10 and sign.string[: sign.start()].isdecimal())
        return sign[0] if harmless else "\\" + sign[0]

    return _MARKDOWN_SIGNS.sub(escape, " ".join(_UNPRINTABLE.sub("", text).split()))


def _escaped_note(note: str) -> str:
    """Notes name commands, which are to show as code."""
    return re.sub(r"\\`(foreread [\w -]+)\\`", r"`\1`", _escaped(note))


def _filled(template: str, **values: object) -> str:
    return _UNPRINTABLE.sub("", _templates().get_template(template).render(values))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("foreread.digest"),
        autoescape=True,
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    templates.filters["chance"] = _chance
    return templates
