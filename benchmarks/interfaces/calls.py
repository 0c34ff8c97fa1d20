"""What is timed. Each list runs in order on one workspace, so what empties it or its cache comes last.

`scene.prepare` gives the names their values. No call needs an earlier one, so any can run alone.
Of two searches, the first also makes the index.
"""

LEFT_OUT = {
    "demo": "works on its own sample, whatever the workspace holds",
    "serve": "runs until it is stopped; its routes are timed",
}

COMMANDS = """
status
readers
members
imports
steering
source list
taxonomy list language
library
library language model --top 20
library parsing --top 20
export --reader me --format bibtex
export
backup {out}
profile
community
forecast
recommend
digest
evaluate --reader me
tune
classify {bib}
classifier test {labelled}
save {unread}
read {unread}
dismiss {unread}
boost {topic}
mute {topic}
undo {steer}
remove {held}
import-ids 10.5555/hc.1
update
start --category cs.HC --budget 5
source add arxiv cs.IR
source add openalex
source add zotero users/1
source remove {source}
import {bib} --reader carol
readers add dave
readers unshare me
readers share me
members add erin
members invite alice
members token me
members remove alice
imports undo {last_import}
readers delete bob --yes
classifier train {labelled}
classifier untrain
classifier use tfidf
taxonomy use computing
restore {backup} --replace
"""

METHODS = """
status()
settings
pinned
stale
ready
taxonomy
classifier_name
classifier_key
outline()
concept(topic)
readers()
is_shared("me")
has_reads()
has_other_readers()
nothing_to_recommend()
imports()
file_imports()
entry_keys("service")
sources()
steering()
past_digests()
has_members
members()
member("me")
invited(invitation)
password_matches("me", password)
token(token, "service")
tokens("me")
papers([held])
library()
library(limit=25)
library_page("me", "model", None, None, 25, 50)
library(query="language model", limit=25)
library(query="parsing", limit=25)
collections()
tags()
export("me", "bibtex")
export()
backup(out)
refresh()
corpus()
profile()
profiles()
community()
communities()
forecast()
forecasts(["me", "bob"])
recommend()
recommendations(["me", "bob"])
remembered(workspace.forecast, "me")
morning()
tree_view()
held_on(topic)
circle()
lab()
live_feed()
feed(digest)
digest()
evaluate(readers=["me"])
tune()
describe(papers)
classify(bib)
test_classifier(labelled)
suggest_categories()
plan_start()
steer("save", unread)
steer_all("read", twenty)
undo(steer)
hold(unread, reader="me", added=None, source="hand")
remove(held)
fill_in({unread: papers[0]}, source="lookup")
import_ids(["10.5555/hc.1"])
update()
start(categories=[], budget=5)
add_source("zotero", "users/1")
remove_source(source)
import_(bib, reader="carol")
add(entries, source="hand", reader="frank")
add_reader("dave")
share("me", False)
share("me", True)
add_member("erin")
create_token("me", "api")
revoke_token(token_id, reader="me")
join(invitation, password, shared=True)
invite("alice")
set_password("me", password)
remove_member("alice")
withdraw("service", ["0"])
withdraw_source("service")
undo_import(last_import)
delete_reader("bob")
train_classifier(labelled)
untrain_classifier()
use_classifier("tfidf")
use_taxonomy("computing")
restore(backup, replace=True)
"""

ROUTES = """
GET /api/openapi.json
GET /api/concepts
GET /api/reader
GET /api/feedback
GET /api/reads
GET /api/reads?query=language+model
GET /api/reads?query=parsing
GET /api/profile
GET /api/community
GET /api/forecast
GET /api/recommendations
POST /api/feedback {{"action": "save", "target": "{unread}"}}
DELETE /api/feedback/{steer}
POST /api/reads {{"reads": [{{"title": "A paper that is new here"}}]}}
DELETE /api/reads?paper={held}
POST /api/papers {{"papers": [{{"title": "A candidate that is new here"}}]}}
PUT /api/reader {{"shared": false}}
DELETE /api/reader?reader=bob
"""
