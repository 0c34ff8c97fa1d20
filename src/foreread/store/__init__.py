"""The workspace's SQLite database and its cache of derived arrays."""
