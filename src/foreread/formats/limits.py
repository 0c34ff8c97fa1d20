"""Bounds on what a file may ask of us, each far above any real library. docs/formats.md states them."""

MAX_FILE_BYTES = 512 * 2**20  # on disk, and again after decompression
MAX_DATABASE_BYTES = 16 * 2**30
MAX_DATABASE_SECONDS = 5  # of processor time, and one more for each MB
MAX_ENTRY_CHARACTERS = 1_000_000
MAX_NESTING = 100
MAX_EXPANSION = 20  # times a file's size, through BibTeX's macros and crossrefs or a database's joins

TOO_LONG = f"longer than the limit of {MAX_ENTRY_CHARACTERS:,} characters for one entry"
TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING} levels"
