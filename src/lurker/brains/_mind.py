"""The names of `_instance` that the simulation imports from here."""

from lurker.brains._instance import NO_STATE, BrainInstance

__all__ = ["NO_STATE", "BrainInstance"]
