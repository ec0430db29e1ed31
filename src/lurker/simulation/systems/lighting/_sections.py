"""The profile's keys for a carried light."""

from __future__ import annotations

from typing import Annotated

from lurker.simulation.profiles._section import Section, key


class Searchlight(Section, frozen=True, kw_only=True):
    """A light that it carries, and points where it looks."""

    range: Annotated[float, key("m", "how far it reaches; 0 for no light")] = 0.0
    angle: Annotated[float, key("degrees", "the full width of its beam", 0.1, 360.0)] = 50.0
    intensity: Annotated[float, key("", "the light that it adds close by; 1 is full")] = 1.0
