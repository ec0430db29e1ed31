"""The registry: the systems, in the order in which they run, and what each is handed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from lurker._errors import LurkerError
from lurker.simulation.core._core import Core
from lurker.simulation.core._system import System
from lurker.simulation.systems.animation._system import AnimationSystem
from lurker.simulation.systems.awareness._system import AwarenessSystem
from lurker.simulation.systems.combat._system import CombatSystem
from lurker.simulation.systems.dash._system import DashSystem
from lurker.simulation.systems.director._system import DirectorSystem
from lurker.simulation.systems.doors._system import DoorSystem
from lurker.simulation.systems.flight._system import FlightSystem
from lurker.simulation.systems.gaze._system import GazeSystem
from lurker.simulation.systems.jumps._system import JumpSystem
from lurker.simulation.systems.lighting._system import LightingSystem
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.orders._system import OrderSystem
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.pools._system import PoolSystem
from lurker.simulation.systems.projectiles._system import ProjectileSystem
from lurker.simulation.systems.search._system import SearchSystem
from lurker.simulation.systems.squads._system import SquadSystem
from lurker.simulation.systems.tactics._system import TacticsSystem
from lurker.simulation.systems.targets._system import TargetSystem
from lurker.simulation.systems.terrain._system import TerrainSystem
from lurker.simulation.systems.thinking._system import ThinkingSystem

S = TypeVar("S", bound=System)


class Systems:
    """One world's systems. Any line after the first three can go, and the rest still run."""

    def __init__(self, core: Core, threads: int) -> None:
        self.terrain = TerrainSystem(core)
        self.movement = MovementSystem(core, self.terrain, threads)
        self.perception = PerceptionSystem(core, self.terrain)
        self.flight = FlightSystem(core, self.terrain, self.movement, self.perception)
        self.targets = TargetSystem(core, self.terrain, self.perception)
        self.lighting = LightingSystem(core, self.terrain, self.perception)
        self.awareness = AwarenessSystem(core, self.terrain, self.perception)
        self.squads = SquadSystem(core, self.movement, self.perception)
        self.search = SearchSystem(core, self.terrain, self.perception)
        self.thinking = ThinkingSystem(core, self.movement)
        self.orders = OrderSystem(core, self.movement, self.perception, self.squads, self.thinking)
        self.dash = DashSystem(core, self.movement, self.perception)
        self.gaze = GazeSystem(core, self.perception, self.thinking)
        self.combat = CombatSystem(core, self.terrain, self.movement, self.perception, self.dash)
        self.projectiles = ProjectileSystem(
            core, self.terrain, self.perception, self.targets, self.combat
        )
        self.jumps = JumpSystem(core, self.terrain, self.movement, self.targets, self.combat)
        self.doors = DoorSystem(core, self.terrain, self.movement)
        self.animation = AnimationSystem(core, self.movement, self.combat, self.dash)
        self.tactics = TacticsSystem(
            core, self.terrain, self.movement, self.perception, self.thinking
        )
        self.pools = PoolSystem(core, self.movement, self.perception, self.thinking)
        self.director = DirectorSystem(
            core, self.terrain, self.movement, self.perception, self.thinking
        )
        if core.frame.side:  # Last, so that its ways of moving come before all others.
            from lurker.simulation.systems.side_view._system import SideViewSystem

            self.side_view = SideViewSystem(core, self.terrain, self.movement, self.combat)
        core.start(vars(self).values())

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            return _Absent(name)


class _Absent:
    """Stands in for a system that the registry lacks. It is false, and its methods give None."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __bool__(self) -> bool:
        return False

    def __getattr__(self, method: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None


def required(system: S) -> S:
    """A system, for a call that makes no sense without it."""
    if isinstance(system, _Absent):
        raise LurkerError(f"This build of Lurker has no {system.name} system.")
    return system
