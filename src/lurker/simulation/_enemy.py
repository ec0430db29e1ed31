"""The handle by which games and brains know an enemy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lurker._checks import number, text
from lurker.brains._brain import Brain
from lurker.brains._mind import NO_STATE, BrainInstance
from lurker.geometry._frame import Point
from lurker.simulation._body import Body, body_of
from lurker.simulation._chance import Chance
from lurker.simulation._kind import as_profile
from lurker.simulation._profile import Profile
from lurker.simulation._route import NO_ROUTE, Place, RouteLike, checked_point, checked_route
from lurker.simulation._stalking import Stalking

if TYPE_CHECKING:
    from lurker.simulation._combat import Swing
    from lurker.simulation._pool import Pool
    from lurker.simulation._world import World

_AT_HOME = 0.5  # metres between a returning enemy and the one that it came from


class Enemy(Stalking):
    """One life of one enemy, made by ``world.spawn`` or released from a pool.

    Points, vectors and lengths are in the game's own units.
    """

    __slots__ = (
        *("_blackboard", "_brain", "_brain_enabled", "_brain_name", "_group", "_health", "_home"),
        *("_mail", "_mind", "_own_brain", "_pool", "_ready_at", "_remove_at", "_route", "_state"),
        *("_stunned_until", "_swing"),
    )

    def __init__(self, world: World, id: int, slot: int) -> None:
        super().__init__(world, id, slot)
        self._health = 0.0
        self._state = NO_STATE
        self._brain: Brain | None = None
        self._mind: BrainInstance | None = None
        self._brain_name: str | None = None
        self._own_brain = False  # given to spawn, so a change of profile leaves it be
        self._brain_enabled = True
        self._mail: tuple[object, ...] = ()
        self._blackboard: dict[str, Any] = {}
        self._group: str | None = None
        self._route = NO_ROUTE
        self._home: Point = ()
        self._pool: Pool | None = None
        self._swing: Swing | None = None
        self._ready_at = self._stunned_until = self._remove_at = 0

    def __repr__(self) -> str:
        return f"<Enemy {self._id} ({self._profile.name})>"

    @property
    def profile(self) -> Profile:
        """Its settings. Setting another takes effect at once; memory and wounds are kept."""
        return self._profile

    @profile.setter
    def profile(self, profile: Profile | str) -> None:
        self._need_alive()
        self._world._roster.refit(self, as_profile(profile))

    @property
    def state(self) -> str:
        """The name of its brain's present state: ``idle`` if it has none, or ``dead``."""
        return self._state

    @property
    def brain_enabled(self) -> bool:
        """Set it False to halt its brain, as for a cutscene. It still senses, and obeys orders."""
        return self._brain_enabled

    @brain_enabled.setter
    def brain_enabled(self, enabled: bool) -> None:
        self._need_alive()
        self._brain_enabled = bool(enabled)
        if enabled:
            self._world._thinker.wake(self)
        else:
            self._swing = None
            self._world._thinker.halt(self)

    def brain_text(self) -> str:
        """Its brain's outline, with the running branch marked."""
        return "(no brain)" if self._brain is None else self._brain.text(self._mind)

    def send(self, event: str) -> None:
        """Give its brain one of the game's own events, by name. It arrives in the next think."""
        self._need_alive()
        self._world._thinker.post(self, text(event, "event"))

    @property
    def blackboard(self) -> dict[str, Any]:
        """Its own notes. They are saved, so keep to JSON-like values, points and handles."""
        return self._blackboard

    @property
    def group(self) -> str | None:
        """The name of the group that it works with, or None. It can be set."""
        return self._group

    @group.setter
    def group(self, name: str | None) -> None:
        self._need_alive()
        self._group = None if name is None else text(name, "group")

    @property
    def group_blackboard(self) -> dict[str, Any]:
        """The notes that its group shares. With no group, these are its own."""
        return self._blackboard if self._group is None else self._world.blackboard(self._group)

    @property
    def random(self) -> Chance:
        """Its own random stream, from the world's seed."""
        return self._random

    @property
    def route(self) -> tuple[Point, ...]:
        """Its waypoints. It can be set to anything that ``spawn`` takes as a route."""
        return self._route.points

    @route.setter
    def route(self, route: RouteLike | None) -> None:
        self._need_alive()
        self._route = checked_route(self._world._frame, route)
        if self._world._thinker.current is not self:
            self._world._thinker.halt(self)

    @property
    def route_graph(self) -> tuple[tuple[int, ...], ...]:
        """If its route is a graph: for each waypoint, the indices of its neighbours. Else empty."""
        return self._route.neighbours

    @property
    def home(self) -> Point:
        """Where it spawned, unless set otherwise. For a pool's member, where the pool is now."""
        return self._home if self._pool is None else self._pool.position

    @home.setter
    def home(self, place: Place) -> None:
        self._need_alive()
        self._home = checked_point(self._world._frame, place, "home")

    @property
    def pool(self) -> Pool | None:
        """The pool that it came from and goes back to, or None."""
        return self._pool

    def go_home(self, *, run: bool = False, speed: float | None = None) -> None:
        """Go to `home`, following it if it is an enemy on the move."""
        carrier = self._pool and self._pool._carrier
        near = _AT_HOME * self._world._frame.units_per_metre
        if carrier:
            self.follow(carrier, run=run, speed=speed, within=near)
        else:
            self.go_to(self.home, run=run, speed=speed, within=near if self._pool else 0.0)

    def report(self) -> None:
        """Tell its team's pools and their members where it last knew its target to be."""
        self._need_alive()
        if (trace := self._focus()) is not None:
            self._world._manager.report(self, self.target, trace[:3])

    @property
    def health(self) -> float:
        """From 0 to the profile's ``body.max_health``. Set it to heal; 0 kills."""
        return self._health

    @health.setter
    def health(self, health: float) -> None:
        self._need_alive()
        self._health = min(max(number(health, "health"), 0.0), self._profile.body.max_health)
        if not self._health:
            self._world._combat.kill(self, None)

    @property
    def max_health(self) -> float:
        """The health that it spawned with."""
        return self._profile.body.max_health

    def damage(self, amount: float, *, by: Body | None = None) -> None:
        """Hurt it, which alerts it and fires ``Hit``, and ``Died`` if its health runs out."""
        self._world._combat.damage(self, amount, by)

    def stun(self, seconds: float) -> None:
        """Keep it from moving, thinking and striking for a time. A wind-up is lost."""
        self._need_in_play()
        self._world._combat.stun(self, number(seconds, "seconds", least=0, most=1e6))

    @property
    def stunned(self) -> bool:
        """Whether it is stunned."""
        return self._alive and self._world._clock.tick < self._stunned_until

    @property
    def in_reach(self) -> bool:
        """Whether it sees its target within its attack's reach, with a clear line."""
        return bool(self._watch("in_reach", False))

    @property
    def attacking(self) -> bool:
        """Whether it is winding up an attack."""
        return self._swing is not None

    @property
    def attack_ready(self) -> bool:
        """Whether it could start an attack: not winding up, cooling down or stunned."""
        ready_at = max(self._ready_at, self._stunned_until)
        return self._alive and self._swing is None and self._world._clock.tick >= ready_at

    def attack(self, target: Body | None = None) -> bool:
        """Start winding up against a body, by default its `target`, and say whether it could.

        It must be ready, in reach and with a clear line. With ``group.attackers`` it must also be
        its turn, which it queues for by asking again.
        """
        self._need_alive()
        victim = self.target if target is None else body_of(self._world, target, "target")
        return victim is not None and self._world._combat.begin(self, victim)
