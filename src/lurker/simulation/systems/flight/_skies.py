"""Where each profile may fly: the whole level, or the areas that it keeps to."""

from __future__ import annotations

import math
from functools import partial
from typing import NamedTuple

from lurker._errors import BadValueError
from lurker.geometry._frame import Inner
from lurker.geometry._layers import DOOR, IMPASSABLE
from lurker.navigation._mesh import AREAS
from lurker.navigation.flight._airspace import Airspace, Wings
from lurker.navigation.flight._fitting import ANKLE
from lurker.navigation.flight._zones import Zone
from lurker.simulation.core._core import Core
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.terrain._fixtures import AreaState, DoorState
from lurker.simulation.systems.terrain._system import SNAP, TerrainSystem

_FIRST_AREA_LAYER = 1 << 8  # Rays have masks of eight bits, so they pass through banned areas.
# A profile that opens some doors plans as if there were none. Each door that is locked to it has
# a twin, in a layer of that profile's own.
_LOCK_LAYERS = [_FIRST_AREA_LAYER << bit for bit in range(AREAS, 55)]
_TWIN = 1 << 40  # added to a door's id, for its twin's key


class Sky(NamedTuple):
    """An airspace, and the zone that bounds it unless it is the whole level's."""

    airspace: Airspace
    zone: Zone | None


class Skies:
    """Makes airspaces as profiles need them, and keeps them in line with the world's areas."""

    def __init__(self, core: Core, terrain: TerrainSystem) -> None:
        self._core = core
        self._terrain = terrain
        self._skies: dict[str | None, Sky | None] = {}
        self._wings: dict[Profile, Wings] = {}
        self._banned: set[str] = set()
        self._locks: dict[str, int] = {}
        self._twins: list[int] = []
        self.note_doors()

    def wings(self, profile: Profile) -> Wings:
        """How a profile flies."""
        if profile not in self._wings:
            body, movement, mask = profile.body, profile.movement, IMPASSABLE
            if body.radius == 0:
                raise BadValueError("body.radius must be more than 0 in a 3D level.")
            for name in movement.banned_areas:
                mask |= _FIRST_AREA_LAYER << self._terrain.areas.number(name)
                self._banned.add(name)
                for area in self._areas(name):
                    self._wall_off(area)
            self._wings[profile] = Wings.of(body.radius, body.height, mask, movement.fly_height)
        return self._wings[profile]

    def route_wings(self, profile: Profile) -> Wings:
        """`wings`, for routes, which go through the doors that the profile opens."""
        wings = self.wings(profile)
        if (lock := self._locks.get(profile.name)) is None:
            return wings
        return wings._replace(hull=wings.hull._replace(mask=wings.hull.mask & ~DOOR | lock))

    def note_doors(self) -> set[str]:
        """Follow a change to a door. Returns the profiles' names whose `route_wings` changed."""
        doors, collision = self._core.roster.of_type(DoorState), self._terrain.collision
        names, before = sorted({name for door in doors for name in door.opened_by}), self._locks
        self._locks = dict(zip(names, _LOCK_LAYERS, strict=False))
        while self._twins:
            collision.drop(self._twins.pop())
        for door in doors:
            layers = sum(lock for name, lock in self._locks.items() if name not in door.opened_by)
            if layers and not door.open:
                self._twins.append(_TWIN + door.id)
                collision.put(self._twins[-1], *door.prism[:3], layers)
        return {name for name, _ in before.items() ^ self._locks.items()}

    def forget(self, profile: Profile) -> None:
        """Drop what was worked out for a profile."""
        self._wings.pop(profile, None)

    def sky(self, profile: Profile) -> Sky | None:
        """Where a profile flies, ready for its size. None while the area it keeps to is missing."""
        name = profile.movement.keep_to
        if name not in self._skies:
            self._skies[name] = self._make(name)
        if sky := self._skies[name]:
            sky.airspace.space.roadmap(self.wings(profile).hull.ball)
        return sky

    def note_area(self, area: AreaState) -> bool:
        """Follow an area that has come or gone. Says whether some profile keeps to it."""
        if area.in_play and area.name in self._banned:
            self._wall_off(area)
        kept_to = area.name in self._skies
        self._skies.pop(area.name, None)
        return kept_to

    def nearest(self, profile: Profile, place: Inner) -> Inner | None:
        """The nearest place for its feet at which a body fits, if there is any."""
        if (sky := self.sky(profile)) is None:
            return None
        (airspace, zone), wings, (x, y, z) = sky, self.wings(profile), place
        if zone is None:
            low, high = airspace.space.low.tolist(), airspace.space.high.tolist()
            place = min(max(x, low[0]), high[0]), min(max(y, low[1]), high[1]), max(z, low[2])
        elif not zone.holds(centre := (x, y, z + wings.waist)):
            if (inside := zone.nearest(centre, wings.hull.ball)) is None:
                return None
            place = wings.feet(inside)
        if (found := airspace.settle(wings, place, place)) is None:
            allowed = zone.holds if zone else partial(self._on_one_side, place)
            place = airspace.nearest_node(wings, place, allowed) or place
            found = airspace.settle(wings, place, place)
        if found is None or (zone and not zone.holds(found)):
            return None
        return place if math.dist(wings.feet(found), place) < 1e-9 else wings.feet(found)

    def snap(self, profile: Profile, place: Inner, name: str) -> Inner:
        """`nearest`, or an error that starts with ``name`` if that is far away."""
        found, frame, area = (
            self.nearest(profile, place),
            self._core.frame,
            profile.movement.keep_to,
        )
        limit = SNAP + max(profile.body.radius, profile.body.height / 2)
        if found and math.dist(found, place) <= limit:
            return found
        if self.sky(profile) is None:
            raise BadValueError(
                f"movement.keep_to is {area!r}, and the world has no area of that name. "
                "Call world.add_area first."
            )
        hint = "There is no room for this body on that side of the walls."
        if found:
            hint = f"The nearest is at {self._text(found)}. Check the units and the axes."
        raise BadValueError(
            f"{name}, {self._text(place)}, is more than {limit * frame.units_per_metre:g} from "
            f"any room to fly in {f'the area {area!r}' if area else 'the level'}. {hint}"
        )

    def _on_one_side(self, feet: Inner, centre: Inner) -> bool:
        return self._terrain.collision.is_clear((*feet[:2], feet[2] + ANKLE), centre, IMPASSABLE)

    def _text(self, place: Inner) -> str:
        parts = self._core.frame.point_out(*place)
        return f"({', '.join(f'{round(part, 2) + 0.0:.10g}' for part in parts)})"

    def _areas(self, name: str) -> list[AreaState]:
        return [each for each in self._core.roster.of_type(AreaState) if each.name == name]

    def _wall_off(self, area: AreaState) -> None:
        self._terrain.collision.put(area.id, *area.prism[:3], _FIRST_AREA_LAYER << area.area)

    def _make(self, name: str | None) -> Sky | None:
        level, prisms = self._core.geometry.free_space, self._terrain.collision.prisms
        if name is None:
            return Sky(Airspace(level, prisms), None)
        if not (areas := self._areas(name)):
            return None
        zone = Zone(level.index, [each.prism[:3] for each in areas])
        return Sky(Airspace(zone.space, prisms), zone)
