"""The profile's keys for searching."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from lurker.simulation.profiles._section import LARGE, Section, about, key


class Search(Section, frozen=True, kw_only=True):
    """How it looks for a target that it has lost."""

    duration: Annotated[float, key("s", "how long it searches, if its memory lasts")] = 8.0
    radius: Annotated[float, key("m", "how far from the last known position it looks")] = 6.0
    pause: Annotated[float, key("s", "how long it looks around at each spot", 0.01)] = 1.5
    turn_speed: Annotated[float, key("degrees/s", "how fast it turns as it looks")] = 120.0
    belief: Annotated[
        bool, about("whether it goes by a map of where the target could be, not by radius")
    ] = False
    range: Annotated[float, key("m", "belief: how far the target may have run", 1.0, 1e4)] = 35.0
    target_speed: Annotated[
        Annotated[float, Meta(ge=0.1, le=LARGE)] | None,
        about("belief: how fast the target is taken to go; unset, as last seen", "m/s"),
    ] = None
    doubt: Annotated[
        float, key("", "the share of the duration for a mere suspicion, if it notices gradually")
    ] = 0.25
