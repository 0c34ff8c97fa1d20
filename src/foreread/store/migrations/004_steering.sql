-- A reader's feedback. Targets are ids rather than keys, so that feedback outlives a change of taxonomy.
CREATE TABLE steering (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    label TEXT NOT NULL,
    day TEXT NOT NULL,
    import INTEGER REFERENCES imports ON DELETE CASCADE,  -- the read that saving or marking made
    UNIQUE (reader, action, target)
);
CREATE INDEX steering_by_import ON steering (import);
