import zlib
from collections import Counter

from tests.stand_ins.server import Answer, StandIn

_SITE = "https://openalex.org/"


class OpenAlex(StandIn):
    """`/works`, with the filters that foreread uses, cursors, and a daily `allowance` of list calls."""

    variable = "FOREREAD_OPENALEX_URL"
    pause = 0.01

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.key = None  # the only valid one; no key is always accepted
        self.allowance = 1000
        self.page_size = 100
        self.list_calls = self.lookups = 0
        self.orcids = {}  # author's name → ORCID; set before `publish`
        self.works = {}
        self._facets = {}
        self._numbers = {}
        self._citations = Counter()

    def publish(self, doi, title, day, *, abstract="", authors=(), cites=(), venue=""):
        """`day` is ISO text, `authors` are names and `cites` are DOIs, which need not be published."""
        work, cited = self._id("W", doi), [self._id("W", other) for other in cites]
        people = [(self._id("A", name), name, self.orcids.get(name)) for name in authors]
        index = {}
        for place, word in enumerate(abstract.split()):
            index.setdefault(word, []).append(place)
        self._citations.update(cited)
        self.works[work] = {
            "id": _SITE + work,
            "doi": f"https://doi.org/{doi}",
            "title": title,
            "publication_date": day,
            "publication_year": int(day[:4]),
            "type": "article",
            "primary_location": {"source": {"display_name": venue} if venue else None},
            "authorships": [
                {
                    "author": {
                        "id": _SITE + id,
                        "display_name": name,
                        "orcid": orcid and f"https://orcid.org/{orcid}",
                    }
                }
                for id, name, orcid in people
            ],
            "abstract_inverted_index": dict(sorted(index.items())) or None,
            "referenced_works": [_SITE + other for other in cited],
        }
        self._facets[work] = {
            "doi": {doi},
            "openalex": {work},
            "cites": set(cited),
            "authorships.author.id": {id for id, _, _ in people},
            "authorships.author.orcid": {orcid for *_, orcid in people},
        }

    def answer(self, request):
        if request.headers.get("Authorization") not in (None, f"Bearer {self.key}"):
            return Answer(
                401, {"error": "Invalid or missing API key", "message": request.headers["Authorization"]}
            )
        if len(self.url + request.target) > 4094:
            return self._bad("the address is too long")
        if request.path.startswith("/works/doi:"):
            self.lookups += 1
            found = self._matching("doi", {request.path.removeprefix("/works/doi:")}, self.works)
            return Answer(body=self._shown(found[0], request)) if found else Answer(404, "<h1>Not Found</h1>")
        if self.list_calls >= self.allowance:
            return Answer(
                429, {"error": "Rate limit"}, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 40_000}
            )
        self.list_calls += 1
        return self._list(request)

    def _list(self, request):
        found = list(self.works)
        for condition in request.query["filter"].split(","):
            name, _, values = condition.partition(":")
            if name == "from_publication_date":
                found = [work for work in found if self.works[work]["publication_date"] >= values]
            elif values.count("|") >= 100 or any(name not in facets for facets in self._facets.values()):
                return self._bad(f"the filter {name} is unknown or too long")
            else:
                found = self._matching(name, set(values.split("|")), found)
        size = int(request.query.get("per_page", 25))
        if size > 100 or request.query.get("sort") not in (None, "publication_date:desc"):
            return self._bad("per_page or sort")
        # Works of one date come in an order that favours nothing.
        found.sort(
            key=lambda work: (self.works[work]["publication_date"], zlib.crc32(work.encode())), reverse=True
        )
        cursor = request.query.get("cursor", "*")
        if cursor != "*" and cursor not in found:
            return Answer(400, {"error": "Invalid cursor"})
        page = found[0 if cursor == "*" else found.index(cursor) + 1 :][: min(size, self.page_size)]
        meta = {"count": len(found), "next_cursor": page[-1] if page else None}
        results = [self._shown(work, request) for work in page]
        return Answer(
            200,
            {"meta": meta, "results": results},
            {"X-RateLimit-Remaining": self.allowance - self.list_calls},
        )

    def _matching(self, name, values, works):
        return [work for work in works if not values.isdisjoint(self._facets[work][name])]

    def _shown(self, work, request):
        fields = self.works[work] | {"cited_by_count": self._citations[work]}
        return {name: fields[name] for name in request.query.get("select", ",".join(fields)).split(",")}

    def _bad(self, offence):
        self.offences.append(offence)
        return Answer(400, {"error": offence})

    def _id(self, letter, name):
        return f"{letter}{self._numbers.setdefault((letter, name), 2_000_000_001 + len(self._numbers))}"
