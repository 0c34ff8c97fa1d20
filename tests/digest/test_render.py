from html.parser import HTMLParser
from uuid import UUID
from xml.etree import ElementTree

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from foreread.digest import render
from foreread.digest.digest import Digest, NewPaper, NextConcept

SIGNS = [
    "<script>",
    "</a>",
    "]]>",
    "[a](b)",
    "![a](b)",
    "&amp;",
    "1. ",
    "- ",
    "---",
    "{{ 7 }}",
    *"*_`#\\\"'<>&|~=+ \na",
]
TEXTS = st.lists(st.sampled_from(SIGNS), max_size=6).map(lambda parts: "".join(parts) + "z")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def digest_of(text):
    paper = NewPaper("id", text, text, text, f"https://example.org/{text}", [text])
    return Digest(
        text, "2030-01-02T03:04:05+00:00", [paper], 12, [NextConcept("c", text, 0.42, [text])], [text]
    )


def feed_entries(digest):
    feed = ElementTree.fromstring(render.atom([digest], UUID(int=1), "https://example.org/feed?a&b"))
    return "".join(content.text for content in feed.iterfind("{*}entry/{*}content"))


FORMS = [render.html, feed_entries, lambda digest: MarkdownIt().render(render.markdown(digest))]


@given(TEXTS, st.sampled_from(FORMS))
@example("1. z", FORMS[2])
def test_a_papers_words_stay_words(text, form):
    page = Page(form(digest_of(text)))
    assert page.tags == Page(form(digest_of("z"))).tags
    assert " ".join(page.text.split()).count(" ".join(text.split())) >= 6


def test_every_form_has_the_forecast_and_no_control_character():
    for form in FORMS:
        text = Page(form(digest_of("Topic\x1b\x00\uffff"))).text
        assert "within 12 months" in text
        assert "Topic (42%): Topic" in text
