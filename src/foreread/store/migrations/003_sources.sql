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
