"""Riding on decks: waiting, boarding, being carried and stepping off."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from lurker._errors import BadValueError
from lurker.geometry._frame import Inner
from lurker.geometry._layers import BARRIER, DOOR, IMPASSABLE, OBSTACLE
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation.crowd import Signal
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.systems.jumps._aloft import STILL, Aloft, between, minus, plus, towards
from lurker.simulation.systems.jumps._decks import KEY_SHIFT, KIND, STEP, DeckState
from lurker.simulation.systems.jumps._docks import KNEE, LASTING, survey
from lurker.simulation.systems.terrain._system import SNAP

_SURVEY_EVERY = 0.1  # metres of a deck's travel
_MOST_SURVEYS = 2000  # along one track
_ANKLE = 0.2  # metres. No fixture is stepped over.
_FIXTURES = DOOR | OBSTACLE | BARRIER
_GIRTH = 0.8  # of its radius, by which a rider keeps off what is ahead
_BEYOND_THE_LEVEL = 100.0  # metres
_TICKS_A_CHOICE = 6  # between a rider's looks for a way off
_ON_THE_MESH = 0.15  # metres
_UNREACHED = 1e6  # metres added to a way that does not get to its goal


@dataclass(slots=True)
class Ride:
    """One body on a deck. ``offset`` and ``seat`` are from the deck's top.

    Attributes:
        exit: The dock that its route goes to. With none, it was put on the deck or caught by it.
        landing: Where it is stepping off to, once it is.
        via: Where it goes before its seat, to keep clear of a doorway's sides as it boards.
    """

    deck: DeckState
    offset: Inner
    seat: Inner
    exit: Inner | None = None
    landing: Inner | None = None
    via: Inner | None = None


class Rides:
    """A world's decks, and those who ride on them."""

    def __init__(self, aloft: Aloft) -> None:
        self._aloft, self._core, self._rows = aloft, aloft.core, aloft.rows
        self.decks: list[DeckState] = []

    def add(self, deck: DeckState) -> DeckState:
        """Put a new deck in the level, with the docks along its track."""
        self._check_near(deck.start, "outline")
        self._check_near(deck.end, "to")
        count = min(math.ceil(math.dist(deck.start, deck.end) / _SURVEY_EVERY), _MOST_SURVEYS)
        for share in (0.0, 1.0, *(index / count for index in range(1, count))):
            survey(self._aloft, deck, between(deck.start, deck.end, share))
        return self._aloft.terrain.add(deck)

    def put(self, deck: DeckState, position: Inner) -> None:
        """Take a deck's position from the game, which moves it from then on."""
        self._check_near(position, "position")
        deck.top, deck.by_game = deck.top_at(position), True
        deck.show(self._aloft.terrain.collision)
        if math.dist(deck.top, deck.surveyed) >= _SURVEY_EVERY:
            deck.surveyed = deck.top
            if survey(self._aloft, deck, deck.top):
                self._aloft.terrain.update(deck)

    def lowest(self) -> float:
        """The height of the lowest deck."""
        return min((deck.top[2] for deck in self.decks), default=math.inf)

    def under(self, mesh: DynamicMesh, place: Inner) -> DeckState | None:
        """The deck that feet at a place are on, unless there is mesh there too."""
        deck = next((each for each in self.decks if each.bears(place)), None)
        return None if deck is None or mesh.nearest(place, _ON_THE_MESH) else deck

    def carriage(self, body: BodyState) -> Inner | None:
        """How far the deck that a body is on has gone since the last step."""
        for deck in self.decks:
            if deck.bears(body.place(), shown := deck.shown()):
                return minus(shown, deck.seen)
        return None

    def board(self, enemy: EnemyState, deck: DeckState, place: Inner) -> None:
        """Put an enemy on a deck, to stay until an order takes it off."""
        x, y, _ = minus(place, deck.top)
        self._aloft.begin(enemy, Ride(deck, (x, y, 0.0), (x, y, 0.0)))
        self._aloft.movement.crowd.place(enemy.slot, (place[0], place[1], deck.top[2]))

    def catch(self, enemy: EnemyState, was: Inner) -> bool:
        """Board an enemy that has just fallen through a deck."""
        here = enemy.place()
        for deck in self.decks:
            if was[2] >= deck.last[2] and here[2] <= deck.top[2] and deck.covers(here):
                self.board(enemy, deck, here)
                return True
        return False

    def start(self, enemy: EnemyState, key: int) -> bool:
        """Board by the link that an enemy has come to. False until the deck is there and free."""
        deck = next(each for each in self.decks if each.id == key % (1 << KEY_SHIFT))
        here, (end, _) = enemy.place(), self._aloft.movement.crowd.crossing(enemy.slot)
        entry, exit = sorted(deck.docks_of(key), key=lambda dock: math.dist(dock, here))
        if not deck.is_at(entry):
            return False
        front = plus(deck.top, deck.seat_facing(entry, enemy.radius))
        if (seat := self._free_seat(enemy, deck)) is None:
            self._knock(enemy, front)
            return False
        way = math.dist(here, entry) + math.dist(entry, front)
        if deck.is_leaving(entry, way / self._aloft.stride(enemy)):
            return False
        ride = Ride(deck, minus(here, deck.top), seat, exit)
        if self._grazes(enemy, here, plus(deck.top, seat)):
            ride.via = (*minus(entry, deck.top)[:2], 0.0)
        self._aloft.begin(enemy, ride)
        speed = deck.speed / self._core.frame.units_per_metre or self._aloft.stride(enemy)
        link = self._aloft.passing_link(here, end, KIND)
        self._aloft.start_link(enemy, link, end, duration=math.dist(here, end) / speed)
        return True

    def move_decks(self) -> None:
        """Run each along its track, and board the walkers whom it takes off the floor."""
        for deck in self.decks:
            deck.run_on(self._aloft.seconds)
            if deck.top == deck.last:
                continue
            deck.show(self._aloft.terrain.collision)
            if deck.top[2] < deck.last[2]:
                continue
            slots = self._core.roster.enemy_slots()
            z = self._core.space.table["z"][slots]
            level = np.flatnonzero((z <= deck.top[2]) & (z >= deck.last[2] - STEP))
            for enemy in self._core.roster.enemies_at(slots[level].tolist()):
                on_foot = not self._aloft.movement.crowd.is_on_link(enemy.slot)
                if on_foot and deck.covers(enemy.place()) and self._aloft.mesh_of(enemy):
                    self.board(enemy, deck, plus(enemy.place(), minus(deck.top, deck.last)))

    def board_for_goals(self, tick: int) -> None:
        """Board the walkers beside a deck whose goals are on it, as when a target rides."""
        if tick % _TICKS_A_CHOICE:
            return
        slots, poses = self._core.roster.enemy_slots(), self._core.space.table
        for deck in self.decks:
            near = np.ones(len(slots), np.bool_)
            for axis, at, reach in zip(
                "xyz", deck.top, (deck.width, deck.width, STEP), strict=True
            ):
                near &= np.abs(poses[f"goal_{axis}"][slots] - at) <= reach
            for enemy in self._core.roster.enemies_at(slots[near].tolist()):
                if self._must_board(enemy, deck) and (seat := self._free_seat(enemy, deck)):
                    self._aloft.begin(enemy, Ride(deck, minus(enemy.place(), deck.top), seat))

    def end_tick(self) -> None:
        """Note where the game's decks were in this tick."""
        for deck in self.decks:
            deck.last = deck.top if deck.by_game else deck.last

    def advance(self, enemy: EnemyState, ride: Ride, mesh: DynamicMesh, tick: int) -> bool:
        """Move an enemy on by a tick. False if something has stopped it off the deck."""
        was, step = enemy.place(), self._aloft.stride(enemy) * self._aloft.seconds
        if ride.landing is None and enemy.alive:
            self._choose(enemy, ride, mesh, tick)
        if ride.landing is not None:
            here, way = towards(was, ride.landing, step), minus(ride.landing, was)
            here = (*here[:2], max(here[2], min(was[2] + step, ride.landing[2])))  # A step up.
        else:
            walks = enemy.alive and not enemy.stunned()
            if not (walks or ride.deck.covers(plus(ride.deck.top, ride.offset))):
                return False  # It was stopped as it boarded.
            aim = ride.via or ride.seat
            way, ride.offset = minus(aim, ride.offset), towards(ride.offset, aim, step * walks)
            if ride.via and math.dist(ride.offset[:2], aim[:2]) < step:
                spot = plus(ride.deck.top, aim)
                aboard = ride.deck.covers(spot)
                ride.via = None if aboard else ride.deck.seat_facing(spot, enemy.radius)
            here = plus(ride.deck.top, ride.offset)
            if here[2] < was[2] and not ride.deck.covers(here):  # It is still over the floor.
                here = (*here[:2], was[2])
                ride.offset = minus(here, ride.deck.top)
        if self._is_barred(enemy, was, here, ride.landing):
            here = (was[0], was[1], ride.deck.top[2])
            if not ride.deck.bears(was):
                return False
            ride.landing, ride.offset = None, minus(here, ride.deck.top)
            ride.seat, ride.via = ride.offset, None
        if ride.landing is None and self._is_wedged(enemy, was, here):
            return False
        self._rows.move(enemy.slot, here, minus(here, was, self._core.clock.rate), way)
        if here == ride.landing:
            del self._aloft.states[enemy]
            self._rows.set_down(enemy.slot, here)
            self._aloft.finish_link(enemy)
        return True

    def _is_barred(self, enemy: EnemyState, a: Inner, b: Inner, floor: Inner | None = None) -> bool:
        """Whether a wall, a door or an obstacle is in the way of a step, seen from above."""
        if (span := math.dist(a[:2], b[:2])) == 0.0:
            return False
        x, y, _ = between(a, b, 1 + _GIRTH * enemy.radius / span)
        z = max(a[2], b[2], (floor or a)[2])
        return any(
            self._enters((a[0], a[1], z + up), (x, y, z + up), layers)
            for up, layers in ((KNEE, IMPASSABLE), (_ANKLE, _FIXTURES))
        )

    def _grazes(self, enemy: EnemyState, a: Inner, b: Inner) -> bool:
        """Whether a walk would take its middle or either flank through a wall or an obstacle."""
        if (span := math.dist(a[:2], b[:2])) == 0.0:
            return False
        x, y, _ = minus(b, a, _GIRTH * enemy.radius / span)
        flanks = (STILL, (y, -x, 0.0), (-y, x, 0.0))
        return not all(
            self._aloft.in_view(plus(a, side), plus(b, side), KNEE, LASTING) for side in flanks
        )

    def _is_wedged(self, enemy: EnemyState, was: Inner, here: Inner) -> bool:
        """Whether a deck is taking a body's head or feet into a door or an obstacle.

        The level itself is not asked, since a lift's shaft is often not cut through its floors.
        """
        lead = enemy.height if here[2] > was[2] else 0.0
        middle, end = (*here[:2], was[2] + enemy.height / 2), (*here[:2], here[2] + lead)
        return here[2] != was[2] and self._enters(middle, end, _FIXTURES)

    def _enters(self, a: Inner, b: Inner, layers: int) -> bool:
        """What has been put on top of a body does not hold it."""
        hit = self._aloft.terrain.collision.cast(a, b, layers)
        return hit is not None and hit.share > 0.0

    def _must_board(self, enemy: EnemyState, deck: DeckState) -> bool:
        """Whether it has walked as near as its mesh goes to a goal on a deck that is at hand."""
        order, mesh = self._rows.goal(enemy.slot), self._aloft.mesh_of(enemy)
        if not (order and mesh) or self._aloft.movement.crowd.is_on_link(enemy.slot):
            return False
        here, (goal, within) = enemy.place(), order
        return (
            deck.is_at(here, enemy.radius)
            and self.under(mesh, goal) is deck
            and deck.covers(towards(goal, here, within + _ON_THE_MESH))
            and self._aloft.in_view(here, goal, KNEE)
        )

    def _choose(self, enemy: EnemyState, ride: Ride, mesh: DynamicMesh, tick: int) -> None:
        """Step off at the right dock, or walk to a goal that is on the deck."""
        deck, dock, here = ride.deck, None, enemy.place()
        if ride.exit is not None:
            dock = ride.exit if ride.offset == ride.seat and ride.via is None else None
        elif not deck.covers(plus(deck.top, ride.offset)):
            return  # It is still stepping aboard.
        elif (order := self._rows.goal(enemy.slot)) is None:
            ride.seat = ride.offset
        elif deck.bears(order[0]):
            x, y, _ = minus(order[0], deck.top)
            left = math.dist(ride.offset, (x, y, 0.0)) - order[1]
            ride.seat = towards(ride.offset, (x, y, 0.0), max(left, 0.0))
            if self._rows.note_arrival(enemy.slot, left < _ON_THE_MESH):
                self._aloft.movement.signal(enemy, Signal.ARRIVED, 0)
        elif tick % _TICKS_A_CHOICE == 0 and any(map(deck.is_at, deck.docks)):
            dock = min(deck.docks, key=lambda each: self._way_on(enemy, mesh, each, order[0]))
        if dock and deck.is_at(dock) and (found := mesh.place(dock, SNAP)):
            landing = mesh.slide(found[1], plus(found[1], self._place_in_line(ride, dock)))
            front = deck.seat_facing(dock, enemy.radius)
            ways = [it for it in (landing, found[1]) if not self._grazes(enemy, here, it)]
            if not ways and math.dist(ride.offset, front) < _ON_THE_MESH:
                ways = [found[1]]  # It can line up no better.
            ride.landing = next((it for it in ways if not self._is_barred(enemy, here, it)), None)
            if ride.landing is None and not (ways and self._knock(enemy, dock)):
                ride.seat = front

    def _knock(self, enemy: EnemyState, beyond: Inner) -> bool:
        """Open a door before a place, if it may. False if it must first come nearer."""
        doors = self._aloft.movement.walking.doors
        return doors is None or doors.knock(enemy, beyond)

    def _place_in_line(self, ride: Ride, dock: Inner) -> Inner:
        """Where to land, from a dock. Those who step off together keep their formation."""
        if ride.exit is None:
            return STILL
        x, y, _ = minus(dock, ride.deck.top, 1 / max(math.dist(dock, ride.deck.top), 1e-9))
        rides = (each for each in self._aloft.states.values() if isinstance(each, Ride))
        seats = [each.seat for each in rides if (each.deck, each.exit) == (ride.deck, ride.exit)]
        hindmost = min(seat[0] * x + seat[1] * y for seat in seats)
        return minus(ride.seat, (x * hindmost, y * hindmost, 0.0))

    def _way_on(self, enemy: EnemyState, mesh: DynamicMesh, dock: Inner, goal: Inner) -> float:
        path = mesh.path(dock, goal, self._aloft.movement.walking.legs(enemy.archetype).costs)
        return path.length + _UNREACHED * (not path.complete)

    def _free_seat(self, enemy: EnemyState, deck: DeckState) -> Inner | None:
        taken = [
            (ride.seat, other.radius + enemy.radius)
            for other, ride in self._aloft.states.items()
            if isinstance(ride, Ride) and ride.deck is deck and other.alive
        ]
        here, seats = enemy.place(), deck.seats(enemy.radius)
        free = (it for it in seats if all(math.dist(it, at) >= r for at, r in taken))
        return next(
            (it for it in free if not self._is_barred(enemy, here, plus(deck.top, it))), None
        )

    def _check_near(self, point: Inner, name: str) -> None:
        if math.dist(point, np.clip(point, *self._core.geometry.box)) > _BEYOND_THE_LEVEL:
            raise BadValueError(f"A platform's {name} is far outside the level. Check the units.")
