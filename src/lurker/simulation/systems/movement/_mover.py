"""`Mover`: the protocol behind which all ways of moving sit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable

from lurker._errors import BadValueError
from lurker.geometry._frame import Inner
from lurker.navigation._mesh import NONE
from lurker.navigation._path import Path
from lurker.navigation.crowd import Crowd, Signal
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.profiles._profile import Profile


class Mover(ABC):
    """A way of moving, such as walking. It moves its own enemies' rows of the pose table.

    Standing orders are kept in the crowd's tables whoever carries them out, so an enemy keeps its
    order when it passes from one mover to another. A mover that needs to hear of an order
    overrides that method. Distances are in metres.
    """

    def __init__(self, crowd: Crowd) -> None:
        self.crowd = crowd

    @abstractmethod
    def suits(self, profile: Profile) -> bool:
        """Whether enemies of this profile move this way as a rule."""

    @abstractmethod
    def prepare(self, archetype: Archetype) -> None:
        """Bake what an archetype that it suits needs."""

    @abstractmethod
    def enter(self, enemy: EnemyState, old: Archetype | None) -> None:
        """Take an enemy on, or follow its change of profile from ``old``."""

    @abstractmethod
    def leave(self, enemy: EnemyState) -> None:
        """Let go of an enemy that another mover takes on, or that is leaving the world."""

    @abstractmethod
    def tick(self, tick: int) -> Iterable[tuple[int, Signal, int]]:
        """Move everyone. Returns the slot, the signal and any link's id for each order's news."""

    def go_to(self, slot: int, goal: Inner, speed: float, within: float) -> None:
        """Order a body to a point."""
        self.crowd.go_to(slot, goal, speed, within)

    def follow(
        self, slot: int, goal: Inner, speed: float, apart: float, leader: int = NONE
    ) -> None:
        """Order a body to keep near a goal that moves, with ``leader`` or as a pursuit moves it."""
        self.crowd.follow(slot, goal, speed, apart, leader)

    def stop(self, slot: int) -> None:
        """Drop a body's order."""
        self.crowd.stop(slot)

    @abstractmethod
    def snap(self, archetype: Archetype, place: Inner, name: str) -> Inner:
        """The nearest place where such a body can be, or an error that starts with ``name``."""

    def refit(self, archetype: Archetype, old: Archetype, place: Inner, name: str) -> Inner:
        """`snap`, for a body that is at a place already as another archetype."""
        return self.snap(archetype, place, name)

    @abstractmethod
    def place(self, enemy: EnemyState, place: Inner) -> None:
        """Take a position from the game's own physics."""

    @abstractmethod
    def warp(self, enemy: EnemyState, place: Inner) -> None:
        """Put an enemy at a place that `snap` gave, at a standstill."""

    @abstractmethod
    def push(self, enemy: EnemyState, velocity: Inner) -> None:
        """Knock an enemy back."""

    def launch(self, enemy: EnemyState, velocity: Inner) -> None:
        """Throw an enemy into the air."""
        raise BadValueError("launch needs a body that falls, and this one flies. Use push instead.")

    def airborne(self, enemy: EnemyState) -> bool:
        """Whether nothing holds an enemy up."""
        return False

    def climbing(self, enemy: EnemyState) -> bool:
        """Whether an enemy is on a ladder."""
        return False

    @abstractmethod
    def corners(self, enemy: EnemyState) -> list[Inner]:
        """The corners of its way that are still ahead."""

    @abstractmethod
    def path(self, enemy: EnemyState, goal: Inner) -> Path:
        """The rest of its way to the goal of its order."""

    @abstractmethod
    def plan(self, profile: Profile, start: Inner, goal: Inner) -> Path:
        """The way that a body of this profile would take."""

    @abstractmethod
    def can_reach(self, enemy: EnemyState, place: Inner) -> bool:
        """Whether it could get to a place."""

    def fits(self, enemy: EnemyState, place: Inner) -> bool:
        """Whether it could be at the very place. Override it if `can_reach` allows near misses."""
        return True

    @abstractmethod
    def random_point(
        self, archetype: Archetype, centre: Inner, least: float, most: float, seed: int
    ) -> Inner | None:
        """A place from ``least`` to ``most`` away from a centre, that can be reached from there."""

    @abstractmethod
    def wander_point(
        self, enemy: EnemyState, around: Inner | None, least: float, most: float
    ) -> Inner | None:
        """A place that an enemy can reach, drawn from its own random stream."""

    @abstractmethod
    def nearest(self, archetype: Archetype, place: Inner) -> Inner | None:
        """`snap` with no limit, and None if there is nowhere at all."""

    @abstractmethod
    def slide(self, archetype: Archetype, start: Inner, to: Inner) -> Inner:
        """Where a straight move ends that slides along what is in its way."""
