"""The jumps system: takes walkers off the ground, and hands them back to the crowd."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Collection, Iterable
from functools import partial
from typing import Any

from lurker._errors import BadValueError
from lurker._jit import prepare
from lurker.geometry._frame import Inner, PointLike
from lurker.navigation._mesh import NONE
from lurker.navigation.crowd import Signal
from lurker.navigation.jumps._arcs import choose_arc
from lurker.navigation.jumps._falling import fall
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity
from lurker.simulation.core._features import Feature
from lurker.simulation.core._stored import Meta, Reader, Writer, inner
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.combat._system import CombatSystem
from lurker.simulation.systems.jumps._aloft import STILL, Aloft, minus, plus
from lurker.simulation.systems.jumps._crossings import Crossing, Crossings
from lurker.simulation.systems.jumps._decks import KEY_SHIFT, DeckState
from lurker.simulation.systems.jumps._falls import Fall, Falls, knock_off_speed
from lurker.simulation.systems.jumps._rides import Ride, Rides
from lurker.simulation.systems.movement._off_floor import Doing, News, OffFloor
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.targets._system import TargetSystem
from lurker.simulation.systems.terrain._fixtures import LinkState, ObstacleState, Outline
from lurker.simulation.systems.terrain._system import TerrainSystem

# Each state's stored name. Its fields' names are stored too, and so must not change.
_STORED: dict[str, Any] = {"crossing": Crossing, "fall": Fall, "ride": Ride}
_LINK_STARTED = Signal.LINK_STARTED
_DRAWN_ARC = 12  # segments


class JumpSystem(System, OffFloor):
    """A walker stays with `Walking` throughout, and so keeps its order and its mesh."""

    events = ("Landed", "FellOut")

    def __init__(
        self,
        core: Core,
        terrain: TerrainSystem,
        movement: MovementSystem,
        targets: TargetSystem,
        combat: CombatSystem,
    ) -> None:
        self._core, self._movement, self._targets, self._combat = core, movement, targets, combat
        self._aloft = Aloft(core, terrain, movement)
        self._states = self._aloft.states
        self._crossings = Crossings(self._aloft)
        self.rides = Rides(self._aloft)
        self._falls = Falls(self._aloft, self.rides, self._lose)
        self._has_gravity = core.frame.up is not None
        movement.walking.off_floor = self
        terrain.makers[DeckState.stored_as] = partial(DeckState, core.space, terrain.areas)

    def add_platform(self, outline: Outline, to: PointLike | None, speed: float) -> DeckState:
        """Add a deck, which goes to and fro if it has somewhere to go to."""
        if not self._has_gravity:
            raise BadValueError(
                "add_platform is for 3D levels and side views. From above, use add_link, and "
                "switch it with link.enabled."
            )
        return self.rides.add(
            DeckState(self._core.space, self._aloft.terrain.areas, outline, to, speed)
        )

    # What walking asks.

    def after_crowd(self, news: News, tick: int) -> News:
        if self.rides.decks:
            self.rides.move_decks()
        if self._states:
            for enemy in sorted(self._states, key=lambda each: each.id):
                self._advance(enemy, tick)
        if self._falls.shoved:
            self._falls.watch_shoved()
        if self.rides.decks:
            self.rides.board_for_goals(tick)
            self.rides.end_tick()
        return [it for it in news if it[1] is not _LINK_STARTED or not self._takes_link(*it[::2])]

    def footing(self, archetype: Archetype, place: Inner) -> Inner | None:
        mesh = self._movement.walking.legs(archetype).mesh
        deck = self.rides.under(mesh, place) if mesh and self.rides.decks else None
        return (place[0], place[1], deck.top[2]) if deck else None

    def takes_position(self, enemy: EnemyState, place: Inner) -> bool:
        state, mesh = self._states.get(enemy), self._aloft.mesh_of(enemy)
        if self._movement.travels[enemy].link and state is not None:
            self._movement.crowd.place(enemy.slot, place)  # The crossing goes on as it was.
            return True
        if not (mesh and self._has_gravity) or self._movement.travels[enemy].link:
            return False
        if deck := self.rides.under(mesh, place):
            if isinstance(state, Ride) and state.deck is deck:
                state.offset = (*minus(place, deck.top)[:2], 0.0)
                self._movement.crowd.place(enemy.slot, place)
                return True
            if not isinstance(state, Fall) or place[2] <= enemy.place()[2]:
                self.rides.board(enemy, deck, place)
                if isinstance(state, Fall):
                    self._aloft.tell_landed(enemy, state.top)
                return True
        return self._falls.takes_position(enemy, mesh, place)

    def takes_push(self, enemy: EnemyState, velocity: Inner) -> bool:
        state, least = self._states.get(enemy), knock_off_speed(enemy.profile)
        strong = math.hypot(*velocity) >= least and self._has_gravity
        if isinstance(state, Fall):
            state.velocity = plus(state.velocity, velocity)
        elif not strong or self._aloft.mesh_of(enemy) is None:
            return state is not None
        elif state is not None or velocity[2] >= least / 2:
            self._falls.launch(enemy, plus(enemy.velocity() if state else STILL, velocity))
        else:
            self._falls.shoved.add(enemy)
            return False
        return True

    def launch(self, enemy: EnemyState, velocity: Inner) -> None:
        if not self._has_gravity:
            raise BadValueError("launch is for 3D levels and side views. Use push instead.")
        if self._aloft.mesh_of(enemy) is None:
            raise BadValueError("launch needs a body that walls hold: movement.navmesh is false.")
        self._falls.launch(enemy, velocity)

    def airborne(self, enemy: EnemyState) -> bool:
        state = self._states.get(enemy)
        if isinstance(state, Crossing):
            return state.elapsed > state.take_off
        return isinstance(state, Fall)

    def aloft(self) -> Collection[EnemyState]:
        return self._states

    def activity(self, enemy: EnemyState) -> Doing | None:
        state = self._states.get(enemy)
        if self.airborne(enemy):
            return "jump" if enemy.velocity()[2] > 0.0 else "fall"
        if isinstance(state, Ride) and state.landing is None and state.offset == state.seat:
            return "idle"
        return None if state is None else "walk"

    def release(self, enemy: EnemyState) -> None:
        self._falls.shoved.discard(enemy)
        self._crossings.turns.leave(enemy)
        if self._states.pop(enemy, None):
            self._aloft.rows.let_go(enemy.slot)

    def note_warp(self, enemy: EnemyState, place: Inner) -> None:
        mesh = self._aloft.mesh_of(enemy) if self.rides.decks else None
        if mesh and (deck := self.rides.under(mesh, place)):
            self._aloft.finish_link(enemy)
            self.rides.board(enemy, deck, place)

    # Hooks.

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        if self._has_gravity and feature in ("launches", "platforms"):
            return (fall,)
        return (choose_arc,) if self._has_gravity and feature == "links" else ()

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        return (fall,) if self._has_gravity and knock_off_speed(profile) < math.inf else ()

    def reserve(self, slots: int) -> None:
        self._aloft.rows.follow_tables()

    def begin_step(self, seconds: float) -> None:
        for deck in self.rides.decks:
            deck.seen = deck.shown()

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if enemy in self._states and self._aloft.mesh_of(enemy):
            self._aloft.rows.lift(enemy.slot)
        else:
            self.release(enemy)

    def on_spawn(self, enemy: EnemyState) -> None:
        if self.rides.decks:
            self.note_warp(enemy, self._core.frame.point_in(enemy.home, "home"))

    def on_level_changed(self, fixture: Entity | None) -> None:
        self._aloft.note_level_changed()
        if isinstance(fixture, DeckState):
            prepare(fall)
            self.rides.decks = self._core.roster.of_type(DeckState)
            self._targets.carriage = self.rides.carriage if self.rides.decks else None
        elif isinstance(fixture, ObstacleState) and fixture.has_top:
            self._falls.follow_top(fixture)
        elif isinstance(fixture, LinkState) and fixture.arc is True and self._has_gravity:
            prepare(choose_arc)
        for enemy in sorted(self._states, key=lambda each: each.id) if self._has_gravity else ():
            if self._has_lost_its_way(enemy):
                self._falls.start(enemy, enemy.velocity())

    def is_unused(self) -> bool:
        return not (self._states or self._falls.shoved or self._crossings.turns.taken)

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        if not isinstance(body, EnemyState):
            return {}
        data = self._crossings.turns.to_data(body)
        if body in self._falls.shoved:
            data["shoved"] = True
        if state := self._states.get(body):
            fields = {each.name: getattr(state, each.name) for each in dataclasses.fields(state)}
            name = next(name for name, kind in _STORED.items() if kind is type(state))
            data[name] = fields | ({"deck": state.deck.id} if isinstance(state, Ride) else {})
        return data

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if not isinstance(body, EnemyState):
            return
        if link := self._movement.travels[body].link:
            self._crossings.note_user(body, link)
        self._crossings.turns.restore(body, data)
        if data.get("shoved"):
            self._falls.shoved.add(body)
        for name in _STORED.keys() & data.keys():
            fields: Meta = {
                key: inner(it) if type(it) is list else it for key, it in data[name].items()
            }
            if name == "ride":
                fields["deck"] = self._core.roster.others[data[name]["deck"]]
            elif name == "fall":
                prepare(fall)
            self._aloft.begin(body, _STORED[name](**fields))

    def snapshot_motion(self) -> Facts:
        if not self.rides.decks:
            return {}
        rings = [(deck.top, deck.shape.exterior.coords[:-1]) for deck in self.rides.decks]
        decks = [[_rounded(plus(top, (x, y, 0.0))) for x, y in ring] for top, ring in rings]
        return {"decks": decks}

    def snapshot_body(self, body: BodyState) -> Facts:
        state = self._states.get(body) if isinstance(body, EnemyState) else None
        if not isinstance(state, Crossing):
            return {}
        step = (state.take_off + state.flight) / _DRAWN_ARC
        return {"arc": [_rounded(state.at(index * step)) for index in range(_DRAWN_ARC + 1)]}

    def _advance(self, enemy: EnemyState, tick: int) -> None:
        state = self._states.get(enemy)  # Another's death may have done away with it.
        if isinstance(state, Crossing):
            self._crossings.advance(enemy, state)
        elif isinstance(state, Fall) and (mesh := self._aloft.mesh_of(enemy)):
            self._falls.advance(enemy, state, mesh)
        elif isinstance(state, Ride) and (mesh := self._aloft.mesh_of(enemy)):
            still_riding = self.rides.advance(enemy, state, mesh, tick)
            if not still_riding:
                self._falls.start(enemy, STILL)

    def _takes_link(self, slot: int, key: int) -> bool:
        """Deal with the start of a link, unless it is a plain straight one."""
        enemy, link = self._core.roster.bodies[slot], self._core.roster.others.get(key)
        if not isinstance(enemy, EnemyState) or (mesh := self._aloft.mesh_of(enemy)) is None:
            return True
        if key < NONE:
            self._crossings.start_found(enemy, mesh, key)
        elif key >> KEY_SHIFT:
            if not self.rides.start(enemy, key):
                self._crossings.wait(enemy)
        elif isinstance(link, LinkState) and (link.one_at_a_time or link.arc is not False):
            self._crossings.start_own(enemy, mesh, link)
        else:
            return False
        return True

    def _has_lost_its_way(self, enemy: EnemyState) -> bool:
        """Whether its deck has gone, or something has been put in the way of its jump."""
        state, mesh = self._states[enemy], self._aloft.mesh_of(enemy)
        if isinstance(state, Crossing) and state.key < NONE:
            return bool(mesh and mesh.jumps and mesh.jumps.is_blocked(state.key, state.start))
        return isinstance(state, Ride) and not state.deck.in_play

    def _lose(self, enemy: EnemyState) -> None:
        if enemy.alive:
            self._combat.kill(enemy, None)


def _rounded(point: Inner) -> list[float]:
    return [round(part, 3) for part in point]
