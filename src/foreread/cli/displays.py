"""Answers as they are drawn in a terminal."""

from collections.abc import Mapping
from dataclasses import asdict

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from foreread.cli.following import source_lines
from foreread.cli.terminal import plain, show
from foreread.records import shown_name
from foreread.results import Community, Forecast, Profile, Recommendation, Recommendations, Status
from foreread.taxonomy.tree import Taxonomy

_BAR_WIDTH = 12
_COMMUNITY_CONCEPTS = 15


def profile(profile: Profile, taxonomy: Taxonomy, top: int) -> None:
    title = f"Concept tree of {profile.reader}, from {profile.papers:,} paper{'s' * (profile.papers != 1)}"
    if profile.tree:
        show(_tree(title, profile.tree, taxonomy, top), "")
    elif profile.papers:
        show(
            _heading(title), "None of them matches a concept; `foreread taxonomy use` takes another taxonomy."
        )
    else:
        show(
            _heading(title), "`foreread import FILE` adds a library; `foreread readers` lists other readers."
        )


def community(community: Community, taxonomy: Taxonomy) -> None:
    show(_heading(f"Community of {community.reader}"))
    if not community.neighbours:
        show("It takes reads of your own and other readers: `foreread start` finds some in the literature.")
        return
    table = Table("Reader", "Distance", "", box=None, pad_edge=False, header_style="dim")
    for neighbour in community.neighbours:
        role = "core" if neighbour.reader in community.core else ""
        table.add_row(plain(neighbour.reader), f"{neighbour.distance:.3f}", Text(role, "cyan"))
    show(table, "", _tree("Community-centric tree", community.tree, taxonomy, _COMMUNITY_CONCEPTS), "")


def recommendations(listed: Recommendations) -> None:
    rows = _hanging()
    for place, paper in enumerate(listed.papers, 1):
        reasons = _hanging()
        for reason in paper.reasons:
            reasons.add_row("·", plain(reason))
        rows.add_row(f"{place}.", Group(_heading(paper.title), _byline(paper), _topics(paper), reasons, ""))
    show(_heading(f"Papers for {listed.reader} ({listed.method})"), "", rows, *_notes(listed.notes))


def forecast(forecast: Forecast) -> None:
    rows = _hanging()
    for place, concept in enumerate(forecast.concepts, 1):
        lines = _hanging()
        for reason in concept.reasons:
            lines.add_row("·", plain(reason))
        for paper in concept.papers:
            lines.add_row(
                Text(">", "cyan"), Text.assemble(plain(paper.title), (f"  {plain(paper.id)}", "dim"))
            )
        chance = f"{place}." if concept.probability is None else f"{concept.probability:.0%}"
        rows.add_row(Text(chance, "cyan"), Group(_heading(concept.label), lines, ""))
    months = f"{forecast.horizon} month{'s' * (forecast.horizon != 1)}"
    show(_heading(f"Next topics for {forecast.reader}, within {months}"), "", rows)
    for direction in ("rising", "fading"):
        changes = [
            f"{plain(trend.label)} ({trend.earlier_share:.0%} to {trend.recent_share:.0%})"
            for trend in forecast.trends
            if trend.direction == direction
        ]
        if changes:
            show(Text.assemble((f"{direction.title()}: ", "bold"), ", ".join(changes)))
    notes = list(forecast.notes)
    if check := forecast.check:
        notes.append(
            f"In a backtest from {check.cutoff} on {check.readers:,} readers here, {check.precision:.0%} of "
            f"the top ten came true ({check.popular_precision:.0%} for popular topics), and the stated "
            f"chances were off by {check.calibration_error * 100:.0f} points."
        )
    show(*_notes(notes), "")


def status(status: Status) -> None:
    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="bold")
    rows.add_column(overflow="fold")
    rows.add_row("Workspace", f"{plain(status.workspace)} (format {status.format})")
    rows.add_row("Papers", f"{status.papers:,}")
    rows.add_row("Readers", f"{status.readers:,} ({status.private_readers:,} private)")
    rows.add_row("Reads", f"{status.reads:,} ({status.dated_reads:,} dated)")
    rows.add_row("Taxonomy", plain(status.taxonomy))
    rows.add_row("Classifier", plain(status.classifier))
    rows.add_row("Settings", ", ".join(f"{name}={value}" for name, value in asdict(status.settings).items()))
    rows.add_row("Sources", "\n".join(source_lines(status.sources)) or "none")
    show(rows)


def _tree(title: str, weights: Mapping[str, float], taxonomy: Taxonomy, top: int) -> Tree:
    """The heaviest concepts, each under its ancestors."""
    root = Tree(_heading(title), guide_style="dim")
    nodes: dict[int, Tree] = {}
    heaviest = max(weights.values(), default=1)

    def node(concept: int) -> Tree:
        if concept not in nodes:
            above = node(taxonomy.parents[concept][0]) if taxonomy.parents[concept] else root
            weight = weights.get(taxonomy.ids[concept], 0)
            bar = "■" * round(_BAR_WIDTH * weight / heaviest)
            label = Text.assemble(plain(taxonomy.labels[concept]), (f" {weight:.3f} ", "dim"), (bar, "cyan"))
            nodes[concept] = above.add(label)
        return nodes[concept]

    for concept_id in list(weights)[:top]:
        node(taxonomy.index[concept_id])
    if hidden := len(weights) - len(nodes):
        root.add(Text(f"and {hidden:,} lighter concepts", "dim"))
    return root


def _heading(text: str) -> Text:
    return Text(plain(text), "bold")


def _hanging() -> Table:
    rows = Table.grid(padding=(0, 1))
    rows.add_column(justify="right", no_wrap=True)
    rows.add_column(overflow="fold")
    return rows


def _byline(paper: Recommendation) -> Text:
    authors = paper.authors and shown_name(paper.authors[0]) + " et al." * (len(paper.authors) > 1)
    parts = [authors, paper.venue, paper.year, f"id {paper.id}", paper.link]
    return Text(plain(" · ".join(str(part) for part in parts if part)), "dim")


def _topics(paper: Recommendation) -> Text:
    if not paper.concepts:
        return Text("No topic matches it", "dim")
    return Text(", ").join(
        Text(f"{plain(concept.label)} (new)", "green")
        if concept.id in paper.new_concepts
        else Text(plain(concept.label), "cyan")
        for concept in paper.concepts
    )


def _notes(notes: list[str]) -> list[RenderableType]:
    return [Text(plain(note), "italic") for note in notes]
