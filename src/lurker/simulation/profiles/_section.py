"""How a section of a profile is declared. All values are in metres, seconds and degrees.

Each key carries its limits, a description, and its unit under ``extra``, from which checking,
conversion from a game's units and ``lurker profile`` all work.
"""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

LARGE = 1e6
"""The usual upper limit. It is also what refuses NaN and infinity."""

Amount = Annotated[float, Meta(ge=0.0, le=LARGE)]
Angle = Annotated[float, Meta(ge=0.0, le=360.0)]
Span = tuple[Amount, Amount]
"""The least and the most of something that is drawn at random."""


def key(unit: str, meaning: str, least: float = 0.0, most: float = LARGE) -> Meta:
    """The declaration of a number."""
    return Meta(ge=least, le=most, description=meaning, extra={"unit": unit})


def about(meaning: str, unit: str = "") -> Meta:
    """The declaration of a key whose type sets its own limits."""
    return Meta(description=meaning, extra={"unit": unit})


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One table of a profile."""
