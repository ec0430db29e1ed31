"""Teamwork: shouts, finding bodies, and rings round a target."""
