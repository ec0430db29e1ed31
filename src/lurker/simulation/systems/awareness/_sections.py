"""The profile's keys for gradual awareness."""

from __future__ import annotations

from typing import Annotated

from lurker.simulation.profiles._section import Section, Span, about, key


class Awareness(Section, frozen=True, kw_only=True):
    """How it comes to notice what it could see. The factors multiply the rate."""

    gradual: Annotated[bool, about("false: it notices at once, and the rest is unused")] = False
    time: Annotated[
        Span, about("to notice a walker dead ahead in full light, near and at its range", "s")
    ] = (0.3, 2.0)
    edge: Annotated[float, key("", "the factor at the edge of its view")] = 0.4
    dark: Annotated[float, key("", "the factor with no light")] = 0.4
    crouched: Annotated[float, key("", "the factor for a target at half its height")] = 0.5
    still: Annotated[float, key("", "the factor for a target that keeps still")] = 0.6
    running: Annotated[float, key("", "the factor for a target at 5 m/s or more")] = 2.0
    instant_within: Annotated[float, key("m", "the gap across which it notices at once")] = 1.0
    suspicious: Annotated[float, key("", "the awareness at which it suspects", 0.01, 0.99)] = 0.35
    hold: Annotated[float, key("s", "how long awareness holds before it drains")] = 2.0
    drain: Annotated[float, key("s", "how long full awareness takes to drain", 0.01)] = 20.0
    jumpiness: Annotated[float, key("", "the factor while it is jumpy")] = 2.0
    jumpy_for: Annotated[float, key("s", "how long it stays jumpy after a scare")] = 30.0
