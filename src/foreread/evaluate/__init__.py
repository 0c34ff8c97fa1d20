"""Protocols, metrics, sweeps and the report."""
