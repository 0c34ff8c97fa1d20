"""What the tree, its history and the lab's map say, and that they can be read."""

import re
from datetime import date
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread.answers.branches import Branch, _periods
from foreread.answers.groups import _each_readers_best_first
from foreread.answers.shares import Named, greatest
from foreread.web import picture
from foreread.web.rendering import STATIC
from tests.web import lab


def branches(branch):
    for child in branch.children:
        yield child
        yield from branches(child)


def share_beneath(workspace, papers, concept_id):
    taxonomy = workspace.taxonomy
    reached = [
        {
            taxonomy.ids[above]
            for concept in one.concepts
            for above in taxonomy.steps_up[taxonomy.index[concept.id]]
        }
        for one in workspace.classify(papers)
    ]
    return np.mean([concept_id in some for some in reached])


@pytest.mark.parametrize(("back", "last_year"), [(0, 2023), (2, 2021)])
def test_a_branch_is_the_share_of_papers_beneath_it_at_the_time(stocked, back, last_year):
    def share(reader, branch):
        papers = [entry.paper for entry in stocked.library(reader) if entry.added.year <= last_year]
        return share_beneath(stocked, papers, branch.concept.id)

    tree = stocked.tree_view("alice", leaves=5, back=back)
    assert [period.label for period in tree.periods] == ["2020", "2021", "2022", "2023"]
    for branch in branches(tree.root):
        assert branch.mine == pytest.approx(share("alice", branch))
        assert branch.theirs == pytest.approx((share("carol", branch) + share("dave", branch)) / 2)


def test_detail_and_zoom_choose_the_branches(stocked):
    coarse, whole = (stocked.tree_view("alice", leaves=leaves) for leaves in (4, 1000))
    assert (sum(not it.children for it in branches(coarse.root)), coarse.cut, whole.cut) == (4, True, False)
    field = whole.root.children[0].children[0]
    zoomed = stocked.tree_view("alice", concept=field.concept.id, leaves=1000)
    assert zoomed.path == [whole.root.children[0].concept, field.concept]
    assert [it.concept for it in zoomed.root.children] == [it.concept for it in field.children]


def test_the_labs_map_tells_overlaps_from_specialities_and_gaps(workspace):
    found = workspace.lab()

    def concepts_of(name):
        classified = workspace.classify([entry.paper for entry in workspace.library(name)])
        return {concept.id for paper in classified for concept in paper.concepts}

    read = {name: concepts_of(name) for name in ("alice", "carol")}
    assert found.coverage.columns == ["alice", "carol"]  # bob is private, and dave is no member
    assert found.overlaps and all(it.id in read["alice"] & read["carol"] for it, _ in found.overlaps)
    assert found.specialities and all(it.id in read[name] for it, (name,) in found.specialities)
    assert found.gaps and not {it.id for it, _ in found.gaps} & (read["alice"] | read["carol"])
    assert found.heading
    for concept, names in found.heading:
        assert all(concept.id in [it.id for it in workspace.forecast(name).concepts] for name in names)


def test_no_reader_gets_a_second_speciality_before_all_have_their_first():
    shares = np.array([[0, 0.6, 0.5, 0, 0], [0, 0, 0, 0.1, 0.2], [0, 0, 0, 0, 0]])
    assert greatest(_each_readers_best_first(shares), 5) == [1, 4, 2, 3]


def test_feedback_does_not_show_on_the_labs_map(workspace, tmp_path):
    before = workspace.lab()
    for name in ("alice", "carol"):
        workspace.steer("mute", before.heading[0][0].id, reader=name)
    assert lab.copy_of(workspace, tmp_path / "again").lab() == before


def test_without_accounts_the_lab_is_the_shared_readers(stocked):
    assert stocked.lab().coverage.columns == ["alice", "carol", "dave"]


@given(st.lists(st.dates(date(1, 1, 1), date(9999, 12, 31)), min_size=1))
def test_periods_are_few_in_order_and_reach_the_last_read(days):
    periods = _periods(np.array([day.toordinal() for day in days]))
    assert 1 <= len(periods) <= 10 and periods[-1].end >= max(days)
    assert all(earlier.end <= later.end for earlier, later in pairwise(periods))


def trees(levels):
    children = st.lists(trees(levels - 1), max_size=4) if levels else st.just([])
    label = st.text("mw il", min_size=1, max_size=90).filter(str.strip)
    return st.builds(
        Branch, st.builds(Named, st.just("id"), label), st.floats(0, 1), st.floats(0, 1), children
    )


@given(trees(3), st.sampled_from([picture.wide, picture.narrow]))
def test_every_name_is_inside_the_picture_and_tips_have_room(root, layout):
    drawn = layout(root)
    assert [mark.branch for mark in drawn.marks] == list(branches(root))
    for mark in drawn.marks:
        assert mark.text_x + picture._LETTER * max(map(len, mark.lines)) <= drawn.width
        assert 0 < mark.y < drawn.height
    assert all(b - a >= 28 for a, b in pairwise(sorted(mark.y for mark in drawn.marks if mark.is_tip)))


@given(trees(3))
def test_a_branchs_name_ends_before_its_fork(root):
    for mark in picture.wide(root).marks:
        name_ends = mark.text_x + picture._LETTER * max(map(len, mark.lines))
        assert mark.is_tip or name_ends <= mark.x - picture._CLEARANCE + 1e-6


@pytest.mark.parametrize(
    ("mine", "theirs", "halves"), [(0.5, 0.5, (1, 1)), (0.5, 0, (2, 0)), (0, 0.5, (0, 2))]
)
def test_whoever_is_alone_at_a_tip_has_the_whole_disc(mine, theirs, halves):
    (tip,) = picture.wide(Branch(None, 1, 1, [Branch(Named("id", "Tip"), mine, theirs)])).marks
    assert (tip.my_disc.count("a"), tip.their_disc.count("a")) == halves


def luminance(colour):
    parts = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
    return np.dot(linear, [0.2126, 0.7152, 0.0722])


@pytest.mark.parametrize("scheme", [0, 1], ids=["light", "dark"])
def test_colours_meet_wcag_aa(scheme):
    styles = "".join(sheet.read_text(encoding="utf-8") for sheet in STATIC.glob("*.css"))
    named = re.findall(r"--([\w-]+): light-dark\((#\w{6}), (#\w{6})\)", styles)
    assert len(re.findall(r"#[0-9a-f]{3,8}\b|rgb|hsl", styles)) == 2 * len(named), (
        "a colour outside the palette"
    )
    light = {name: luminance(colours[scheme]) + 0.05 for name, *colours in named}

    def contrast(one, other):
        return max(light[one], light[other]) / min(light[one], light[other])

    for text in ("ink", "prose", "quiet", "mine", "new", "danger"):
        for ground in ("page", "surface", "tint", "new-tint"):
            assert contrast(text, ground) >= 4.5, (text, ground)
    assert contrast("on-mine", "mine") >= 4.5
    for shape in ("edge", "theirs"):
        assert min(contrast(shape, "page"), contrast(shape, "surface")) >= 3, shape
