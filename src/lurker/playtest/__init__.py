"""Bots, level audits and many-run sweeps."""
