"""One world's dynamic meshes, and freeing those that nothing uses."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import BodySize
from lurker.navigation._navmesh import NavMesh
from lurker.navigation.jumps._leap import Leap
from lurker.simulation.core._core import Core
from lurker.simulation.systems.terrain._sizes import shared_size

_MOST_SPARE = 4
_MOST_ASKED, _EDITS_UNASKED = 4, 256  # meshes, and edits after which one is not worth its upkeep


class Meshes:
    """A mesh is in use while it has a holder: an archetype in use, a target that slides, a search.

    Only those are edited and saved. A mesh's polygon numbers depend on its history, so any other
    is kept only while it is as it would be made afresh. Then it makes no difference to a game
    whether it was kept.

    The exception is one that serves only the game's own questions between steps. That follows
    edits too, or each question after an edit would lay every edit afresh. No body ever gets it.
    """

    def __init__(self, core: Core, make: Callable[[NavMesh, Leap | None], DynamicMesh]) -> None:
        self._core = core
        self._make = make
        self._by_bake: dict[tuple[NavMesh, Leap | None], DynamicMesh] = {}
        self._by_size: dict[tuple[BodySize, Leap | None], DynamicMesh] = {}
        self._holders: dict[object, list[DynamicMesh]] = {}
        self._with_history: set[DynamicMesh] = set()
        self._asked: dict[DynamicMesh, int] = {}  # the edits since each was last asked

    def __iter__(self) -> Iterator[DynamicMesh]:
        return iter(self._by_bake.values())

    def __contains__(self, mesh: DynamicMesh) -> bool:
        return mesh in self._by_bake.values()

    def get(self, size: BodySize, holder: object = None, leap: Leap | None = None) -> DynamicMesh:
        """The mesh for a size of body. An archetype that is being prepared holds it by itself."""
        mesh = self._find(size, leap)
        if self._asked.pop(mesh, None) is not None and mesh in self._with_history:
            self.sweep()
            mesh = self._find(size, leap)
        if holder := holder or self._core.roster.preparing:
            self.hold(holder, mesh)
        return mesh

    def to_ask(self, size: BodySize, leap: Leap | None) -> DynamicMesh:
        """The mesh on which to answer a question about a size of body."""
        if self._core.schedule.stepping:
            return self.get(size, None, leap)
        known = set(self._by_bake.values())
        mesh = self._find(size, leap)
        if self._asked.pop(mesh, None) is not None or mesh not in known:
            self._asked[mesh] = 0
            if len(self._asked) > _MOST_ASKED:
                del self._asked[next(iter(self._asked))]
                self.sweep()
        return mesh

    def _find(self, size: BodySize, leap: Leap | None) -> DynamicMesh:
        mesh = self._by_size.get((size, leap))
        if mesh is None:
            nav = self._core.geometry.navmesh(self.baked_size(size), quiet=True)
            if (nav, leap) not in self._by_bake:
                self.sweep()
                self._by_bake[nav, leap] = self._make(nav, leap)
            mesh = self._by_size[size, leap] = self._by_bake[nav, leap]
        return mesh

    def hold(self, holder: object, mesh: DynamicMesh) -> None:
        """Note that something needs a mesh, until it is given to `release`."""
        held = self._holders.setdefault(holder, [])
        held += [] if mesh in held else [mesh]

    def baked_size(self, size: BodySize) -> BodySize:
        """The size that a body's mesh is baked for."""
        return shared_size(size, self._core.frame.units_per_metre)

    def holds(self, holder: object) -> bool:
        """Whether something holds any mesh."""
        return holder in self._holders

    def release(self, holder: object) -> None:
        """Note that something needs its meshes no more."""
        if self._holders.pop(holder, None):
            self.sweep()

    def in_use(self) -> list[DynamicMesh]:
        """Those that something holds, in order of making."""
        idle = self._core.roster.idle_archetypes()
        held = {mesh for by, meshes in self._holders.items() if by not in idle for mesh in meshes}
        return [mesh for mesh in self._by_bake.values() if mesh in held]

    def to_edit(self) -> list[DynamicMesh]:
        """The meshes that an edit must be applied to. The others are dropped."""
        asked = len(self._asked)
        if asked:
            self._asked = {it: n + 1 for it, n in self._asked.items() if n < _EDITS_UNASKED}
        if len(self._with_history) < len(self._by_bake) or len(self._asked) < asked:
            self._with_history.update(self._by_bake.values())
            self.sweep()
        return list(self._by_bake.values())

    def note_history(self, mesh: DynamicMesh) -> None:
        """Note that a mesh may be numbered otherwise than a new one, as after loading."""
        self._with_history.add(mesh)

    def sweep(self) -> None:
        """Drop the unused meshes that have a history, and all but the newest few of the rest."""
        if self._core.roster.loading:
            return
        used = [*self.in_use(), *self._asked]
        unused = [mesh for mesh in self._by_bake.values() if mesh not in used]
        spare = [mesh for mesh in unused if mesh not in self._with_history][-_MOST_SPARE:]
        if dropped := set(unused).difference(spare):
            self._core.roster.drop_idle_archetypes()
            self._by_bake = {key: it for key, it in self._by_bake.items() if it not in dropped}
            self._by_size = {key: it for key, it in self._by_size.items() if it not in dropped}
            self._with_history -= dropped

    def forget(self, holder: object) -> None:
        """`release`, for an archetype that the roster has dropped."""
        self._holders.pop(holder, None)
        self._by_size.clear()  # Random sizes would pile up in it.
