"""A director's settings, and how they are checked."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from lurker._checks import number, whole
from lurker._errors import BadValueError
from lurker.geometry._frame import Frame, Inner, Point
from lurker.levels._marker import Marker
from lurker.simulation.core._route import Route, checked_point, checked_route
from lurker.simulation.core._space import Space
from lurker.simulation.core._stored import Meta, Reader, Writer, inner
from lurker.simulation.profiles._profile import Profile, as_profile

Span = tuple[float, float]
Wave = tuple[Profile | None, ...]
"""Its enemies, in order of coming. None stands for any of the director's profiles."""

_DISTANCE = (12.0, 30.0)  # metres from a target at which enemies appear, unless the game says
_MOST_ALIVE = 100_000
_PRESSURES = (0.01, 100.0)
_STORED = (
    *("max_alive", "rate", "mob_size", "mob_interval", "behind", "distance", "view_range"),
    *("build_up", "peak", "relax", "peak_intensity", "pressure"),
)


class Pacing(NamedTuple):
    """The arguments of ``add_director``, in metres. With ``waves``, stress decides nothing."""

    profiles: tuple[Profile, ...]
    waves: tuple[Wave, ...] | None
    spawn_points: tuple[Inner, ...]
    route: Route
    max_alive: int
    rate: float
    mob_size: Span
    mob_interval: Span
    behind: float
    distance: Span
    view_range: float | None
    build_up: float
    peak: Span
    relax: Span
    peak_intensity: float
    pressure: Span

    @classmethod
    def checked(cls, space: Space, **given: Any) -> Pacing:
        """From a game's arguments, in its own units."""
        frame, distance, view_range = space.frame, given["distance"], given["view_range"]
        places = _points(frame, given["spawn_points"], "spawn_points")
        metre, waves = frame.units_per_metre, _waves(given["waves"])
        pacing = cls(
            profiles=_cast(given["profiles"], waves),
            waves=waves,
            spawn_points=tuple(map(space.place_in, places)),
            route=checked_route(frame, given["route"]),
            max_alive=whole(given["max_alive"], "max_alive", least=0, most=_MOST_ALIVE),
            rate=number(given["rate"], "rate", least=0, most=1000),
            mob_size=_span(given["mob_size"], "mob_size"),
            mob_interval=_span(given["mob_interval"], "mob_interval"),
            behind=number(given["behind"], "behind", least=0, most=1),
            distance=_DISTANCE if distance is None else _span(distance, "distance", per=metre),
            view_range=None if view_range is None else space.length_in(view_range, "view_range"),
            build_up=number(given["build_up"], "build_up", least=0),
            peak=_span(given["peak"], "peak"),
            relax=_span(given["relax"], "relax"),
            peak_intensity=number(given["peak_intensity"], "peak_intensity", least=0, most=1),
            pressure=_span(given["pressure"], "pressure", within=_PRESSURES),
        )
        for name in ("rate", "max_alive") if pacing.waves else ():
            if not getattr(pacing, name):
                raise BadValueError(
                    f"With waves, {name} must be above 0, or they would never come."
                )
        return pacing

    def cast(self) -> list[Profile]:
        """Every profile that it may spawn, once each."""
        named = (each for wave in self.waves or () for each in wave if each)
        return list(dict.fromkeys((*self.profiles, *named)))

    def to_data(self, out: Writer) -> Meta:
        """As it is saved."""
        waves = [[each and out.profile(each) for each in wave] for wave in self.waves or ()]
        return {name: getattr(self, name) for name in _STORED} | {
            "profiles": [out.profile(each) for each in self.profiles],
            "waves": waves or None,
            "spawn_points": self.spawn_points,
            "route": tuple(self.route),
        }

    @classmethod
    def from_data(cls, data: Meta, saved: Reader) -> Pacing:
        """The reverse of `to_data`."""
        stored = {name: data[name] for name in _STORED}
        plain: Meta = {
            name: tuple(it) if isinstance(it, list) else it for name, it in stored.items()
        }
        waves = tuple(
            tuple(None if each is None else saved.profile(each) for each in wave)
            for wave in data["waves"] or ()
        )
        points, neighbours = data["route"]
        return cls(
            profiles=tuple(map(saved.profile, data["profiles"])),
            waves=waves or None,
            spawn_points=tuple(map(inner, data["spawn_points"])),
            route=Route(tuple(map(tuple, points)), tuple(map(tuple, neighbours))),
            **plain,
        )


def _span(value: Any, name: str, *, per: float = 1.0, within: Span = (0, 1e9)) -> Span:
    """A least and a most, from a pair or from one number, each divided by ``per``."""
    pair = list(value) if _several(value) else [value, value]
    if len(pair) != 2:
        raise BadValueError(f"{name} must be a number or (least, most), not {reprlib.repr(value)}.")
    least = number(pair[0], name, least=within[0], most=within[1])
    return least / per, number(pair[1], f"The most of {name}", least=least, most=within[1]) / per


def _profiles(given: Any, name: str) -> tuple[Profile, ...]:
    """One or more profiles, from one or from a list."""
    if isinstance(given, set | frozenset | dict):
        raise BadValueError(
            f'{name} must be a list. For more of one kind, repeat it: ["zombie"] * 3 + ["guard"].'
        )
    profiles = tuple(as_profile(each, name) for each in (given if _several(given) else [given]))
    if not profiles:
        raise BadValueError(f"{name} needs at least one profile.")
    return profiles


def _cast(given: Any, waves: tuple[Wave, ...] | None) -> tuple[Profile, ...]:
    """The director's own profiles, which waves that name all their enemies can do without."""
    if given is not None:
        return _profiles(given, "profiles")
    named = [each for wave in waves or () for each in wave]
    if not named or None in named:
        raise BadValueError('Give profiles, such as "zombie", or waves that name their enemies.')
    return tuple(dict.fromkeys(filter(None, named)))


def _waves(given: Any) -> tuple[Wave, ...] | None:
    """Waves, each from a count, a profile or a list of profiles."""
    if given is None:
        return None
    waves = tuple(
        _profiles(each, f"waves[{index}]")
        if _several(each) or isinstance(each, str | Profile)
        else (None,) * whole(each, f"waves[{index}]", least=1, most=_MOST_ALIVE)
        for index, each in enumerate(given if _several(given) else ())
    )
    if not waves:
        raise BadValueError(f"waves must be a list such as [5, 8, 12], not {reprlib.repr(given)}.")
    return waves


def _points(frame: Frame, given: Any, name: str) -> tuple[Point, ...]:
    """A list of points or markers, or the points of one marker."""
    if given is None:
        return ()
    if isinstance(given, Marker):
        given = given.points or (given.position,)
    if not _several(given):
        raise BadValueError(f"{name} must be a list of points, not {reprlib.repr(given)}.")
    return tuple(checked_point(frame, each, f"{name}[{index}]") for index, each in enumerate(given))


def _several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
