import pytest

from foreread.formats.bibtex import to_text
from foreread.formats.text import plain_text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            r"{\"U}ber G\"{o}del, \v{S}koda, \c c, Mart\'{\i}n, Erd\H os",
            "Über Gödel, Škoda, ç, Martín, Erdős",
        ),
        (r"Bj\o rn Stra{\ss}e", "Bjørn Straße"),
        (r"14% on R&D, 5\% on R\&D", "14% on R&D, 5% on R&D"),
        (r"\texttt{grep} and {\em this} and \unknown{that}", "grep and this and that"),
        (
            r"\href{https://example.org}{a page}, \url{https://example.org/~a--b}",
            "a page, https://example.org/~a--b",
        ),
        (r"The $\lambda$-calculus in $O(n^2 \log n)$", "The λ-calculus in O(n^2 log n)"),
        (r"Cu$_2$O at 300$^\circ$C, $a \leq \frac{1}{2}$", "Cu2O at 300°C, a ≤ 1/2"),
        (r"From $5 to $10, US$3 or US$4", "From $5 to $10, US$3 or US$4"),
        (r"It costs $5 for $k$ runs", "It costs $5 for k runs"),
        ("pages 1--2---``so''", "pages 1–2—“so”"),
        ("Fig.~3 gains ~50%", "Fig. 3 gains ~50%"),
        (r"the set \{1, 2\} of \{HMM\} states", "the set {1, 2} of HMM states"),
        (r"\${\textbackslash}alpha\$ and {\textbackslash}emph\{beta\}", "α and beta"),
        (r"\&lt;i\&gt;In vivo\&lt;/i\&gt; \&lgr;-terms \&\#228;", "In vivo λ-terms ä"),
        ("half { open \\", "half open \\"),
    ],
)
def test_latex_becomes_text(source, text):
    assert to_text(source) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<jats:p>One.</jats:p><jats:p>H<sub>2</sub>O</jats:p>", "One. H2O"),
        ('<span class="nocase">iOS</span> &amp; more', "iOS & more"),
        (r"a 3\times gain with \textbf{less}", "a 3× gain with less"),
        ("CafÃ© â€œau laitâ€\x9d", "Café “au lait”"),
        ("e\u0301 \x00\u00a0x\u00ady\n z", "é xy z"),
    ],
)
def test_markup_becomes_text(source, text):
    assert plain_text(source) == text


@pytest.mark.parametrize(
    "text", ["a < b and c > d", "List<T>", "R&D; Q&A &notation", "{1, 2} -- $5", r"C:\Users", "Hông-Ân, SÃO"]
)
def test_what_only_resembles_markup_stays(text):
    assert plain_text(text) == text
