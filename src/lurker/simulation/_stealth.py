"""Keeps the finer senses in line with a world's lights, hiding places and profiles."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Floats, Floats2, Table, dtype_of, prepare, table
from lurker.geometry._frame import Inner
from lurker.senses import _light, _lookout, _noticing, belief
from lurker.senses._awareness import AwarenessStage
from lurker.senses._exposure import AwarenessEntry, AwarenessParameters
from lurker.senses._hideouts import Hideout, Hideouts
from lurker.senses._light import Lamp, Lighting
from lurker.senses._lookout import Lookout
from lurker.senses._noticing import Noticing
from lurker.senses._tables import Source
from lurker.simulation._body import Body
from lurker.simulation._enemy import Enemy
from lurker.simulation._events import AwarenessChanged
from lurker.simulation._explanation import STAGES
from lurker.simulation._lights import HidingPlace, Light
from lurker.simulation._profile import Profile
from lurker.simulation._ring import Rings
from lurker.simulation._searches import Searches
from lurker.simulation._teamwork import Teamwork

if TYPE_CHECKING:
    from lurker.simulation._world import World

_INKLING = dtype_of(AwarenessEntry).names or ()


class Stealth:
    """It costs a world nothing until something needs it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.lighting = Lighting(world._terrain.scenery, world.level.dimensions == 2)
        self.searches = Searches(world)
        self.teamwork = Teamwork(world)
        self.rings = Rings(world)
        self._lookout: Lookout | None = None
        self._lights: dict[int, Light] = {}
        self._borne: dict[int, dict[int, Light]] = {}
        self._rows: dict[int, int] | None = {}  # None after a light has come or gone
        self._changed: dict[int, Light] = {}

    def noticing(self) -> Noticing:
        """The finer senses. The first call starts them."""
        world, senses = self._world, self._world._senses
        if senses.noticing is None:
            flat = world.level.dimensions == 2
            senses.noticing = Noticing(world._terrain.scenery, self.lighting, flat)
            senses.noticing.reserve(world._roster.capacity)
        return senses.noticing

    def lookout(self) -> Lookout:
        """Sight for points. The first call starts it."""
        if self._lookout is None:
            self._lookout = Lookout(self._world._terrain.scenery, self.lighting, self.noticing())
        return self._lookout

    def make_ready(self, profile: Profile) -> None:
        """Compile all that a profile needs, in one go so that every core can help."""
        looks_about = profile.search.belief or profile.group.finds_bodies
        keen = looks_about or profile.awareness.gradual or profile.sight.dark_range is not None
        prepare(
            *(_light.KERNELS if profile.searchlight.range else ()),
            *(_noticing.KERNELS if keen else ()),
            *(_lookout.KERNELS if looks_about else ()),
            *(belief.KERNELS if profile.search.belief else ()),
        )
        if keen:
            self.noticing()
        if looks_about:
            self.lookout()
        if profile.search.belief:
            self.searches.ground_of(profile)

    def keenness_of(self, profile: Profile) -> Table[AwarenessParameters] | None:
        """A profile's row, if it has the finer senses."""
        awareness, dark_range, clock = (
            profile.awareness,
            profile.sight.dark_range,
            self._world._clock,
        )
        if not awareness.gradual and dark_range is None:
            return None
        values = {
            "dark_range": dark_range or 0.0,
            "near_time": awareness.time[0],
            "far_time": awareness.time[1],
            "drain": 1 / (awareness.drain * clock.rate),
            "hold_ticks": clock.ticks(awareness.hold),
            "jumpy_ticks": clock.ticks(awareness.jumpy_for),
            "minds_light": dark_range is not None,
        }
        row = table(AwarenessParameters, 1)
        for name in row.dtype.names:
            row[name] = values[name] if name in values else getattr(awareness, name)
        return row

    def dress(self, enemy: Enemy) -> None:
        """Give an enemy the finer senses of its profile."""
        self.searches.enrol(enemy)
        self.teamwork.enrol(enemy)
        if noticing := self._world._senses.noticing:
            row, slot = enemy._kind.keenness, enemy._slot
            noticing.keenness[slot : slot + 1] = 0 if row is None else row
            if not enemy._profile.awareness.gradual:
                noticing.inklings[slot] = 0

    def issue_searchlight(self, enemy: Enemy) -> None:
        """Bring an enemy's own light into line with its profile."""
        settings, light = enemy._profile.searchlight, self.searchlight_of(enemy)
        reach = settings.range * self._world._frame.units_per_metre
        if light and reach:
            light._change(_range=reach, _angle=settings.angle, _intensity=settings.intensity)
        elif light:
            light.remove()
        elif reach:
            at = self._world._frame.point_out(*enemy._place())
            beam = (reach, None, settings.angle, settings.intensity)
            self._world._terrain.add(Light(self._world, at, *beam, True, enemy._id, True))

    def searchlight_of(self, enemy: Body) -> Light | None:
        """The light that an enemy has from its profile."""
        return next((each for each in self.borne_by(enemy) if each._built_in), None)

    def borne_by(self, body: Body) -> list[Light]:
        """The lights that a body carries."""
        return list(self._borne.get(body._id, {}).values())

    def put_light(self, light: Light) -> None:
        """Note that a light is new or has changed."""
        if light._id not in self._lights:
            prepare(*_light.KERNELS)
            self._lights[light._id], self._rows = light, None
            if light._bearer is not None:
                self._borne.setdefault(light._bearer, {})[light._id] = light
        self._changed[light._id] = light

    def drop_light(self, light: Light) -> None:
        """Note that a light has been removed."""
        del self._lights[light._id]
        self._rows = None
        if light._bearer is not None:
            del self._borne[light._bearer][light._id]

    def refresh(self) -> dict[int, int]:
        """Write the changes to the table of lamps, and return each light's row."""
        if self._rows is None:
            self._rows = {id: row for row, id in enumerate(self._lights)}
            self.lighting.lamps, self._changed = table(Lamp, len(self._rows)), dict(self._lights)
        while self._changed:
            id, light = self._changed.popitem()
            self.lighting.lamps[self._rows[id]] = light._row()
        return self._rows

    def aim_of(self, light: Light) -> Inner:
        """Where a searchlight points."""
        row = self.refresh()[light._id]
        lamps = self.lighting.pose(self._world._senses.scene)
        return lamps["aim_x"].item(row), lamps["aim_y"].item(row), lamps["aim_z"].item(row)

    def light_at(self, points: Floats2) -> Floats:
        """How lit each point is."""
        self.refresh()
        return self.lighting.at(self._world._senses.scene, points)

    def lay_hideouts(self) -> None:
        """Make the table of hiding places afresh."""
        places, scale = (
            self._world._terrain.of_type(HidingPlace),
            self._world._frame.units_per_metre,
        )
        rows, first = table(Hideout, len(places)), 0
        for row, place in enumerate(places):
            footprint, bottom, top, *_ = place._prism
            within = -1.0 if place._found_within is None else place._found_within / scale
            rows[row] = (place._id, first, first + len(footprint), bottom, top, within)
            first += len(footprint)
        corners = np.concatenate([np.zeros((0, 2)), *(each._prism.footprint for each in places)])
        self.noticing().hideouts = Hideouts(rows, corners)

    def tick(self, tick: int, notices: list[Any]) -> None:
        """Follow up what the senses have found."""
        self.rings.places.clear()
        self.teamwork.tick(tick, notices)
        self.searches.tick(tick)

    def announce(self, noticing: Noticing, tick: int) -> None:
        """Turn this tick's stirs into events, and put glimpses in memory."""
        world = self._world
        for slot, who, old, new, glimpsed in noticing.stirs:
            if glimpsed and (other := world._roster.bodies[who]):
                slots = np.array([slot], np.int32)
                world._senses.tell(slots, who, other._place(), Source.GLIMPSE, tick)
            self._changed_stage(slot, who, old, new)

    def noticers_of(self, body: Body) -> dict[Enemy, float]:
        """Each enemy's awareness of a body, where that is not 0."""
        senses = self._world._senses
        slots = np.nonzero((senses.traces["who"] == body._slot) & (senses.traces["source"] > 0))[0]
        if senses.noticing:
            slots = np.union1d(slots, senses.noticing.holders(body._slot)[0])
        enemies = self._world._roster.enemies_at(slots.tolist())
        levels = [(enemy, level) for enemy in enemies if (level := enemy.awareness(body))]
        return dict(sorted(levels, key=lambda pair: (-pair[1], pair[0]._id)))

    def erase(self, body: Body) -> None:
        """Have every enemy cease to be aware of a body."""
        if noticing := self._world._senses.noticing:
            for slot, row in zip(
                *map(np.ndarray.tolist, noticing.holders(body._slot)), strict=True
            ):
                self._let_go(noticing, slot, row)

    def make_peace(self, enemy: Enemy) -> None:
        """Have an enemy cease to be aware of those that it no longer hunts."""
        world = self._world
        if noticing := world._senses.noticing:
            for row in np.flatnonzero(noticing.inklings["level"][enemy._slot]).tolist():
                other = world._roster.bodies[noticing.inklings["who"].item(enemy._slot, row)]
                if not (other and world._kinds.hunts(enemy._kind, other._team)):
                    self._let_go(noticing, enemy._slot, row)

    def numb(self, enemy: Enemy) -> None:
        """Empty a dead enemy's mind, and put its lights out."""
        self.searches.enrol(enemy)
        self.teamwork.enrol(enemy)
        if noticing := self._world._senses.noticing:
            noticing.inklings[enemy._slot] = 0
        if enemy._id in self._borne:
            for light in self.borne_by(enemy):
                light.on = False

    def take_away(self, body: Body) -> None:
        """Remove the lights of a body that is leaving."""
        self.teamwork.take_away(body)
        if body._id in self._borne:
            for light in self.borne_by(body):
                light.remove()
            del self._borne[body._id]

    def to_data(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """All that lasts but the lights and hiding places, which are saved as fixtures."""
        searches, maps = self.searches.to_data()
        arrays = {f"maps/{name}": array for name, array in maps.items()}
        if noticing := self._world._senses.noticing:
            slots, rows = np.nonzero(noticing.inklings["level"])
            held = {name: noticing.inklings[name][slots, rows] for name in _INKLING}
            held |= {"slot": slots.astype(np.int32), "row": rows.astype(np.int32)}
            arrays |= {f"inklings/{name}": array for name, array in held.items() if len(slots)}
        return {"searches": searches, "teamwork": self.teamwork.to_data()}, arrays

    def restore(self, meta: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> None:
        """The reverse of `to_data`, once the bodies are in."""
        self.searches.restore(
            meta["searches"], {n.removeprefix("maps/"): a for n, a in arrays.items()}
        )
        self.teamwork.restore(meta["teamwork"])
        for name in _INKLING:
            if (saved := arrays.get(f"inklings/{name}")) is not None:
                self.noticing().inklings[name][arrays["inklings/slot"], arrays["inklings/row"]] = (
                    saved
                )

    def _let_go(self, noticing: Noticing, slot: int, row: int) -> None:
        who, stage = (noticing.inklings[name].item(slot, row) for name in ("who", "stage"))
        noticing.inklings[slot, row] = 0
        self._changed_stage(slot, who, stage, AwarenessStage.UNAWARE)

    def _changed_stage(self, slot: int, who: int, old: int, new: int) -> None:
        """No stage is skipped, so that a game can count on each one's event."""
        world = self._world
        enemy, other = world._roster.bodies[slot], world._roster.bodies[who]
        assert isinstance(enemy, Enemy)
        assert other is not None
        passed = STAGES[old : new + 1] if old < new else STAGES[new : old + 1][::-1]
        for before, after in itertools.pairwise(passed):
            event = AwarenessChanged(
                time=world.time, enemy=enemy, target=other, old=before, new=after
            )
            world._emit(event, enemy)
