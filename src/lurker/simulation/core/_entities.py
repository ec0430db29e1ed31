"""Entities: the things in a world that have an id, as the systems know them.

The game never holds an entity. It holds the entity's handle, which converts units and delegates.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self, TypeVar
from weakref import WeakKeyDictionary

from lurker._errors import GoneError
from lurker.brains._instance import NO_STATE
from lurker.geometry._frame import Inner, Point
from lurker.senses._tables import CHEST
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._chance import RandomStream
from lurker.simulation.core._route import NO_ROUTE
from lurker.simulation.core._space import Space
from lurker.simulation.profiles._profile import Profile

GONE = -1
"""The slot of a body that has left the world."""

T = TypeVar("T")


class Entity:
    """A body, a fixture, a pool, or whatever else ``world.find`` can find.

    Attributes:
        handle: What the game and events know it by. Systems pass it on, and never call it.
    """

    __slots__ = ("__weakref__", "handle", "id", "in_play", "space")
    handle: Any

    def __init__(self, space: Space) -> None:
        self.space = space
        self.id = 0
        self.in_play = False

    def __repr__(self) -> str:
        return f"<{type(self.handle).__name__} {self.id}>"

    def record(self) -> dict[str, Any]:
        """Its ``id``, its ``type`` and whatever `System.load_departed` needs to make it again."""
        raise NotImplementedError

    def snapshot(self) -> dict[str, Any]:
        """Facts to draw it from, with its ``type`` and ``settings``. Empty if it is not drawn."""
        return {}

    def need_in_play(self) -> None:
        """Refuse a change to something that has gone."""
        if not self.in_play:
            raise GoneError(f"{self!r} has been removed, so its handle can only be read.")


class Handle:
    """Stands for an entity, so a copy of it is itself."""

    __slots__ = ("__weakref__", "_state")  # Slots also make a misspelt setting an error.
    _state: Entity

    def __repr__(self) -> str:
        return repr(self._state)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def entity_of(handle: Handle) -> Any:
    """The entity behind a handle."""
    return handle._state  # noqa: SLF001


class BodyState(Entity):
    """One life of an enemy or a target: an upright cylinder with a row in every table.

    Attributes:
        slot: That row. It is reused after the body leaves.
        parting: Where it was when it left.
    """

    __slots__ = ("alive", "health", "height", "parting", "radius", "slot", "team")

    def __init__(self, space: Space, id: int, slot: int) -> None:
        self.space = space
        self.id = id
        self.slot = slot
        self.alive = self.in_play = slot != GONE
        self.team = ""
        self.radius = self.height = 0.0
        self.health: float | None = None
        self.parting: Inner = (0.0, 0.0, 0.0)

    def place(self) -> Inner:
        """Where the latest tick left its feet."""
        slot, poses = self.slot, self.space.poses
        return self.parting if slot == GONE else (poses.x[slot], poses.y[slot], poses.z[slot])

    def shown(self) -> Inner:
        """Where the game is told that it is."""
        return self.place()

    def position(self) -> Point:
        """`shown`, in the game's units."""
        return self.space.frame.point_out(*self.shown())

    def chest(self) -> Inner:
        """The point that others look and aim at."""
        x, y, z = self.place()
        return (x, y, z + CHEST * self.height)

    def velocity(self) -> Inner:
        """In metres a second."""
        poses = self.space.poses
        return self.vector(poses.vx, poses.vy, poses.vz)

    def vector(self, x: Sequence[float], y: Sequence[float], z: Sequence[float]) -> Inner:
        """Its row of three columns, or zero once it has left."""
        slot = self.slot
        return (0.0, 0.0, 0.0) if slot == GONE else (x[slot], y[slot], z[slot])

    def need_in_play(self) -> None:
        if not self.in_play:
            raise GoneError(
                f"{self!r} has left the world, so its handle can only be read. "
                "Drop handles on Despawned, or check .alive first."
            )

    def need_alive(self) -> None:
        """Refuse an order to the dead."""
        if not self.alive:
            self.need_in_play()
            raise GoneError(f"{self!r} is dead and takes no orders. Check .alive first.")


class EnemyState(BodyState):
    """What several systems share about an enemy. What only one needs is in that one's `Parts`.

    Attributes:
        state: The name of its brain's state.
        commanded: The game has given it an order, so its brain is halted.
        stunned_until: The first tick in which it is no longer stunned.
        ready_at: The tick at which it can next attack. Its brain is woken then.
    """

    __slots__ = (
        *("archetype", "blackboard", "commanded", "group", "home", "profile", "random"),
        *("ready_at", "route", "state", "stunned_until", "user_data"),
    )
    health: float
    profile: Profile
    archetype: Archetype

    def __init__(self, space: Space, id: int, slot: int, seed: int) -> None:
        super().__init__(space, id, slot)
        self.random = RandomStream(seed, id)
        self.health = 0.0
        self.state = NO_STATE
        self.blackboard: dict[str, Any] = {}
        self.group: str | None = None
        self.route = NO_ROUTE
        self.home: Point = ()
        self.commanded = False
        self.user_data: Any = None
        self.stunned_until = self.ready_at = 0

    def __repr__(self) -> str:
        return f"<Enemy {self.id} ({self.profile.name})>"

    def take_profile(self, profile: Profile, archetype: Archetype) -> None:
        """Equal profiles share an archetype, though they may come from different files."""
        self.profile, self.archetype, self.team = profile, archetype, profile.team
        self.radius, self.height = profile.body.radius, profile.body.height

    def shown(self) -> Inner:
        """Between the last two ticks, so that it moves smoothly at any frame rate."""
        ahead = self.space.clock.ahead
        if ahead and self.in_play:
            return self.space.between_ticks(self.slot, 1.0 - ahead)
        return self.place()

    def eye(self) -> Inner:
        """Where it is shown to look from."""
        x, y, z = self.shown()
        return (x, y, z + self.eye_height())

    def eye_height(self) -> float:
        """Above its feet. It sinks with a crouch."""
        return self.archetype.eye_height * (self.height / self.profile.body.height)

    def heading(self) -> tuple[float, float]:
        """The unit vector on the ground plane that it faces along."""
        slot, poses = self.slot, self.space.poses
        return (1.0, 0.0) if slot == GONE else (poses.face_x[slot], poses.face_y[slot])

    def stunned(self) -> bool:
        """Whether it is alive and stunned."""
        return self.alive and self.space.clock.tick < self.stunned_until

    def owner(self) -> str | int:
        """What it shares knowledge under: its group, or with none its own id."""
        return self.id if self.group is None else self.group


class TargetState(BodyState):
    """A body that the game moves.

    Attributes:
        given: Its position, exactly as the game gave it.
        given_height: Its height as the game gave it. Under a side view's ceiling, it is lower.
        standing: Its height when it does not crouch.
    """

    __slots__ = ("given", "given_height", "max_health", "standing")

    def __init__(self, space: Space, id: int, slot: int) -> None:
        super().__init__(space, id, slot)
        self.max_health: float | None = None
        self.given: Point = ()
        self.standing = self.given_height = 0.0

    def position(self) -> Point:
        return self.given


class Parts(dict[BodyState, T]):
    """One system's state for each body in play.

    A part that is retired can still be looked up for as long as the game holds the body's handle.
    """

    def __init__(self) -> None:
        self._retired: WeakKeyDictionary[BodyState, T] = WeakKeyDictionary()

    def __missing__(self, body: BodyState) -> T:
        return self._retired[body]

    def find(self, body: BodyState) -> T | None:
        """A body's part, if it has or had one."""
        return self.get(body) if body.in_play else self._retired.get(body)

    def retire(self, body: BodyState) -> None:
        """Stop holding on to a body that is leaving."""
        if body in self:
            self._retired[body] = self.pop(body)
