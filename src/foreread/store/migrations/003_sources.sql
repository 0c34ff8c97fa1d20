-- What a reader follows. `options` is what they asked for and `state` how far the syncs have got, both JSON.
CREATE TABLE sources (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    service TEXT NOT NULL,
    target TEXT NOT NULL,
    options TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT '{}',
    last_success TEXT,
    last_error TEXT,
    last_error_at TEXT,
    UNIQUE (reader, service, target)
);

-- The citation graph behind a community: who wrote each work that OpenAlex gave, when, and what it cites.
CREATE TABLE citing_works (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    id TEXT NOT NULL,
    published TEXT,
    citations INTEGER NOT NULL,
    authors TEXT NOT NULL,
    cited TEXT NOT NULL,
    UNIQUE (source, id)
);

-- A reader's latest digests, for their feed. Papers with a key above `newest_paper` came after it.
CREATE TABLE digests (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    newest_paper INTEGER NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX digests_by_reader ON digests (reader);

-- By id rather than key, so that a paper that leaves the workspace and comes back is not sent again.
CREATE TABLE sent_papers (
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    id TEXT NOT NULL,
    PRIMARY KEY (reader, id)
) WITHOUT ROWID;
