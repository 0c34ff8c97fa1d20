-- What the user chose or supplied for the whole workspace: its taxonomy, classifier and training papers.
CREATE TABLE choices (name TEXT PRIMARY KEY, value BLOB NOT NULL);
