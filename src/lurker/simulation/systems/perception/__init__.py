"""Sight, hearing and memory."""
