"""The web app and the HTTP API: parse, call the workspace, show."""
