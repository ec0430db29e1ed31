"""Spawn pools, and the reports that release them."""
