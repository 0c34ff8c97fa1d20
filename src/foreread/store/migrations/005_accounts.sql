-- A reader who can log in to the web app.
CREATE TABLE members (
    reader INTEGER PRIMARY KEY REFERENCES readers ON DELETE CASCADE,
    admin INTEGER NOT NULL,
    password TEXT  -- an Argon2 hash; NULL until they have joined
);

-- Sessions, invitations, and API and feed tokens. Only a hash of each secret is kept.
CREATE TABLE tokens (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    kind TEXT NOT NULL,
    digest BLOB NOT NULL UNIQUE,
    label TEXT NOT NULL,
    day TEXT NOT NULL,
    expires REAL  -- Unix time; NULL lasts until it is revoked
);
CREATE INDEX tokens_by_reader ON tokens (reader);
