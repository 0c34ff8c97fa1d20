from tests.stand_ins.server import Answer, StandIn


class Zotero(StandIn):
    """One library of the Web API, version 3."""

    variable = "FOREREAD_ZOTERO_URL"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.library = "users/1"
        self.key = None  # None makes the library public
        self.page_size = 100
        self.version = 1
        self.log_begins = 0  # the version from which deletions are known
        self.items, self.collections, self.deleted = {}, {}, {}

    def put(self, key, title=None, *, by=None, **fields):
        """Add an item or change it. `by` is the id and the username of a group's member."""
        self.version += 1
        new = {"key": key, "itemType": "journalArticle", "dateAdded": "2024-05-06T07:08:09Z"}
        item = self.items.setdefault(key, {"key": key, "meta": {}, "data": new})
        item["version"] = self.version
        item["data"] |= fields | ({"title": title} if title else {})
        if by:
            item["meta"]["createdByUser"] = {"id": by[0], "username": by[1], "name": ""}

    def put_collection(self, key, name, parent=False):
        self.version += 1
        self.collections[key] = {
            "key": key,
            "version": self.version,
            "data": {"name": name, "parentCollection": parent},
        }

    def delete(self, key):
        self.version += 1
        del self.items[key]
        self.deleted[key] = self.version

    def answer(self, request):
        query, headers = request.query, {"Last-Modified-Version": self.version}
        if request.headers.get("Zotero-API-Version") != "3":
            self.offences.append("no API version")
        if request.headers.get("Zotero-API-Key") != self.key:
            return Answer(403, f"Invalid key {request.headers.get('Zotero-API-Key')}")
        route, since = request.path.removeprefix(f"/{self.library}/"), int(query.get("since", 0))
        if route == "deleted":
            if "since" not in query or since < self.log_begins:
                return Answer(409 if "since" in query else 400)
            return Answer(200, {"items": [key for key, at in self.deleted.items() if at > since]}, headers)
        if route not in ("items", "items/top", "collections"):
            return Answer(404, "Not found")
        found = [
            one
            for one in (self.collections if route == "collections" else self.items).values()
            if one["version"] > since
            if query.get("includeTrashed") or not one["data"].get("deleted")
            if route != "items/top" or "parentItem" not in one["data"]
        ]
        found.sort(key=lambda one: -one["version"])
        start = int(query.get("start", 0))
        stop = start + min(int(query.get("limit", 25)), self.page_size)
        if stop < len(found):
            headers["Link"] = f'<{self.url}{request.path}?start={stop}>; rel="next"'
        return Answer(200, found[start:stop], headers | {"Total-Results": len(found)})
