"""Concept hierarchies: the built-in topics, ACM CCS 2012 and any SKOS file."""
