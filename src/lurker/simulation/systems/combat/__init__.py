"""Attacks, wounds and death."""
