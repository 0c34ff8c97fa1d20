-- Dates are ISO text.

-- Counters that only grow, so that caches can tell when they are stale.
-- 'papers' moves when a paper is added, removed or changed; 'reads' when a reader or their reads are.
CREATE TABLE revisions (name TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO revisions VALUES ('papers', 0), ('reads', 0);

CREATE TABLE imports (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    imported_at TEXT NOT NULL
);

CREATE TABLE papers (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    digest INTEGER NOT NULL,  -- 64 bits of a hash of the title, abstract, authors and venue
    public INTEGER NOT NULL,  -- 0 while only private readers brought it
    year INTEGER,
    published TEXT,
    title TEXT NOT NULL,
    authors TEXT NOT NULL,  -- a JSON array
    venue TEXT NOT NULL,
    doi TEXT,
    arxiv TEXT,
    url TEXT,
    kind TEXT NOT NULL,
    abstract TEXT NOT NULL
);

CREATE TABLE readers (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    shared INTEGER NOT NULL,
    revision INTEGER NOT NULL  -- the 'reads' revision of their last change
);

-- One row each time a reader posted a paper.
CREATE TABLE reads (
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    paper INTEGER NOT NULL REFERENCES papers,
    import INTEGER NOT NULL REFERENCES imports,
    added TEXT
);
CREATE INDEX reads_by_reader ON reads (reader, paper);
