"""The demo: a small game that uses only the public API."""
