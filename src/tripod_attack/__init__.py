"""Tripod Attack: a first-person horror game built on Lurker."""
