-- For a paper that was private at first: the 'papers' revision after which it turned public.
ALTER TABLE papers ADD COLUMN private_until INTEGER;

-- The 'papers' revision that a digest chose from.
ALTER TABLE digests ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;

-- While a community's reader is private: the metadata of the work's record, to bring it back without a call.
ALTER TABLE citing_works ADD COLUMN set_aside TEXT;

-- Hashes of the texts that papers had. Erasing a reader takes their vectors out of the user's cache.
CREATE TABLE former_texts (digest BLOB PRIMARY KEY) WITHOUT ROWID;
