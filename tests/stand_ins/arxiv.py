from datetime import UTC, datetime
from xml.sax.saxutils import escape

from tests.stand_ins.server import Answer, StandIn


class Arxiv(StandIn):
    """OAI-PMH with the `arXiv` format. Set `today` to move its calendar, which makes its tokens expire."""

    variable = "FOREREAD_ARXIV_URL"
    path = "/oai"
    pause = 3

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.today = datetime.now(UTC).date()
        self.page_size = 2500
        self.records = {}  # id → datestamp, sets, XML

    def announce(self, id, title, abstract="", *, categories="cs.HC", created=None, authors=("Author",)):
        names = "".join(
            f"<author><keyname>{escape(name)}</keyname><forenames>A.</forenames></author>" for name in authors
        )
        metadata = (
            f'<metadata><arXiv xmlns="http://arxiv.org/OAI/arXiv/"><id>{id}</id>'
            f"<created>{created or self.today}</created><authors>{names}</authors>"
            f"<title>{escape(title)}</title>"
            f"<categories>{categories}</categories><abstract>{escape(abstract)}</abstract></arXiv></metadata>"
        )
        sets = [f"{name.partition('.')[0]}:{name.replace('.', ':')}:" for name in categories.split()]
        self.records[id] = str(self.today), sets, self._record(id, "", metadata)

    def delete(self, id):
        self.records[id] = str(self.today), self.records[id][1], self._record(id, ' status="deleted"', "")

    def page(self, records="", token=None):
        ending = "" if token is None else f"<resumptionToken>{escape(token)}</resumptionToken>"
        return self._envelope(f"<ListRecords>{records}{ending}</ListRecords>")

    def error(self, code):
        return self._envelope(f'<error code="{code}">No.</error>')

    def answer(self, request):
        query = dict(request.query)
        verb, skip = query.pop("verb", None), 0
        if "resumptionToken" in query:
            if len(query) > 1:
                return self.error("badArgument")
            day, wanted, since, skip = query["resumptionToken"].split("&")
            if day != str(self.today):
                return self.error("badResumptionToken")
        elif query.get("metadataPrefix") != "arXiv":
            return self.error("cannotDisseminateFormat")
        elif verb == "GetRecord":
            record = self.records.get(query["identifier"].removeprefix("oai:arXiv.org:"))
            return (
                self._envelope(f"<GetRecord>{record[2]}</GetRecord>")
                if record
                else self.error("idDoesNotExist")
            )
        elif verb != "ListRecords" or len(query["from"]) != 10 or query["from"] > str(self.today):
            return self.error("badArgument")
        else:
            wanted, since = query["set"], query["from"]
        found = [
            record
            for day, sets, record in sorted(self.records.values())
            if day >= since and any(one.startswith(wanted + ":") for one in sets)
        ]
        if not found:
            return self.error("noRecordsMatch")
        stop = int(skip) + self.page_size
        token = f"{self.today}&{wanted}&{since}&{stop}" if stop < len(found) else "" if skip else None
        return self.page("".join(found[int(skip) : stop]), token)

    def _record(self, id, status, metadata):
        header = f"<identifier>oai:arXiv.org:{id}</identifier><datestamp>{self.today}</datestamp>"
        return f"<record><header{status}>{header}</header>{metadata}</record>"

    def _envelope(self, content):
        return Answer(
            body='<?xml version="1.0" encoding="UTF-8"?><OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
            f"<responseDate>{self.today}T12:00:00Z</responseDate><request/>{content}</OAI-PMH>"
        )
