-- Dates are ISO text; lists are JSON arrays.
-- `records` and `posts` are what the sources said. `papers` and `reads` follow from them.

-- Counters that only grow, so that caches can tell when they are stale.
-- 'papers' moves when a paper is added, removed or changed; 'reads' when a reader or their reads are.
CREATE TABLE revisions (name TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID;
-- They start at random, so that a cache left by another database never looks current.
INSERT INTO revisions VALUES ('papers', abs(random() >> 20)), ('reads', abs(random() >> 20));

CREATE TABLE imports (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    imported_at TEXT NOT NULL,
    private INTEGER NOT NULL,  -- whether a data set's papers are kept from other readers
    fingerprint BLOB  -- a hash of all that it brought, while all of that is still here
);
CREATE INDEX imports_by_source ON imports (source);

-- When two papers turn out to be one, every column that references this table moves to the one that stays.
CREATE TABLE papers (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    digest INTEGER NOT NULL,  -- 64 bits of a hash of the title, abstract, authors and venue
    public INTEGER NOT NULL,  -- 0 while only private readers brought it
    year INTEGER,
    published TEXT,
    title TEXT NOT NULL,
    authors TEXT NOT NULL,
    venue TEXT NOT NULL,
    doi TEXT,
    arxiv TEXT,
    url TEXT,
    kind TEXT NOT NULL,
    abstract TEXT NOT NULL
);

-- Hashes of the ids that a paper had earlier, which still find it.
CREATE TABLE former_ids (
    id TEXT NOT NULL,
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
    PRIMARY KEY (id, paper)
) WITHOUT ROWID;
CREATE INDEX former_ids_by_paper ON former_ids (paper);

CREATE TABLE readers (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    shared INTEGER NOT NULL,
    revision INTEGER NOT NULL,  -- the 'reads' revision of their last change
    import INTEGER,  -- the one that brought them, if any
    salt TEXT NOT NULL DEFAULT (hex(randomblob(16)))  -- makes the ids of their private papers unguessable
);

-- One source's description of a paper.
CREATE TABLE records (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
    import INTEGER NOT NULL REFERENCES imports,
    role INTEGER NOT NULL,  -- see store.rows.Role
    reader INTEGER REFERENCES readers,  -- NULL for a candidate or a data set's paper
    public INTEGER NOT NULL,
    id TEXT NOT NULL,  -- the id that it proposes for its paper
    id_given INTEGER NOT NULL,  -- whether the source chose that id
    title_key INTEGER NOT NULL,  -- these three find the records that may be of the same paper
    doi_key TEXT,
    arxiv_key TEXT,
    entry_key TEXT,
    tags TEXT NOT NULL,
    collections TEXT NOT NULL,
    year INTEGER,
    published TEXT,
    title TEXT NOT NULL,
    authors TEXT NOT NULL,
    venue TEXT NOT NULL,
    doi TEXT,
    arxiv TEXT,
    url TEXT,
    kind TEXT NOT NULL,
    abstract TEXT NOT NULL
);
CREATE INDEX records_by_paper ON records (paper, role);
CREATE INDEX records_by_import ON records (import);
CREATE INDEX records_by_id ON records (id);
CREATE INDEX records_by_title ON records (title_key);
CREATE INDEX records_by_reader ON records (reader) WHERE reader IS NOT NULL;
CREATE INDEX records_by_doi ON records (doi_key) WHERE doi_key IS NOT NULL;
CREATE INDEX records_by_arxiv ON records (arxiv_key) WHERE arxiv_key IS NOT NULL;
CREATE INDEX records_by_entry ON records (entry_key) WHERE entry_key IS NOT NULL;

-- One source's statement that a reader posted a paper. Where several sources tell of the same post, as
-- two exports of one library do, only the earliest is counted.
CREATE TABLE posts (
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    paper INTEGER NOT NULL,  -- the record's
    repeat INTEGER NOT NULL,  -- 0, then 1 for a data set's second post of the paper by the reader, and so on
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    added TEXT,
    counted INTEGER NOT NULL,
    PRIMARY KEY (reader, paper, repeat, record)
) WITHOUT ROWID;
CREATE INDEX posts_by_record ON posts (record);

-- One row each time a reader posted a paper. Quick to search by reader, or by reader and paper.
CREATE VIEW reads AS
SELECT reader, paper, (SELECT import FROM records WHERE key = record) AS import, added FROM posts WHERE counted;
