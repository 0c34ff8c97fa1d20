"""A service → records: one module a service, one HTTP client for all."""
