"""What ``explain`` says of an enemy's tactics."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from lurker.geometry._frame import Frame, Inner, point_text
from lurker.simulation.systems.tactics._claims import Claim

_THERE = 0.25  # metres


def claim_text(claim: Claim, here: Inner, frame: Frame) -> str:
    """The cover or the place that it holds, and where it is in relation to that."""
    kind = "a place" if not claim.is_cover else "low cover" if claim.crouch else "cover"
    text = f"holds {kind} at {point_text(frame.point_out(*claim.place))}"
    away = math.dist(here, claim.place)
    text += " and is there" if away < _THERE else f", {away:.1f} m away"
    if claim.peek == claim.place:
        return f"{text}; it stands up to fire"
    if claim.peek:
        return f"{text}; it fires from {point_text(frame.point_out(*claim.peek))}"
    return f"{text}; it cannot fire from there" if claim.is_cover else text


def squad_text(group: str | None, states: Sequence[str], bark: tuple[str, float] | None) -> str:
    """The states of the rest of its squad, and its own last call, which names its part."""
    parts = []
    if states:
        others = ", ".join(f"{count} in `{state}`" for state, count in Counter(states).items())
        parts.append(f"in the squad {group!r}, with {others}")
    if bark:
        parts.append(f"it called {bark[0]!r} at {bark[1]:.1f} s")
    return "; ".join(parts)
