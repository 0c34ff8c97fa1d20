"""Servers on loopback that follow arXiv's, OpenAlex's and Zotero's rules, and can be told to misbehave.

    with Arxiv() as arxiv:
        arxiv.announce("2401.00001", "A title", categories="cs.HC")
        os.environ.update(arxiv.environment)

`fixtures.py` has them as fixtures, and `field.fill` stocks them with a small field.
"""

from tests.stand_ins.arxiv import Arxiv
from tests.stand_ins.openalex import OpenAlex
from tests.stand_ins.server import CUT, Answer, StandIn
from tests.stand_ins.zotero import Zotero

__all__ = ["CUT", "Answer", "Arxiv", "OpenAlex", "StandIn", "Zotero"]
