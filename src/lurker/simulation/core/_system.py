"""`System`: the base of every feature of the simulation."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._entities import BodyState, EnemyState, Entity, TargetState
from lurker.simulation.core._features import Feature
from lurker.simulation.core._stored import Meta, Reader, Writer
from lurker.simulation.profiles._profile import Profile

Kernel = Callable[..., Any]
Facts = dict[str, Any]
"""Part of a snapshot: numbers, text, lists and dicts. Lengths are in metres, with z up."""


class System:
    """One feature. It owns its state, and overrides the hooks that it needs.

    Each hook is called on every system in the order of the registry, except `on_remove`, which
    goes in reverse. A system is handed the core and the earlier systems that it needs.

    Attributes:
        events: The names of the events that it emits.
    """

    events: ClassVar[tuple[str, ...]] = ()

    # Getting ready.

    def kernels(self) -> Iterable[Kernel]:
        """What every world compiles as it is made."""
        return ()

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        """What a profile needs besides. All systems' are compiled together, on every core."""
        return ()

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        """What it would otherwise load when the game first uses a feature."""
        return ()

    def prepare_feature(self, feature: Feature) -> None:
        """Do the rest of the work of a feature's first use. The game must go on as without it."""

    def prepare(self, archetype: Archetype) -> None:
        """Bake and work out what a profile needs, or refuse it. Keep it in ``archetype.parts``."""

    def on_archetype_idle(self, archetype: Archetype) -> None:
        """Nothing uses an archetype now. It may be used again without being prepared again."""

    def on_archetype_dropped(self, archetype: Archetype) -> None:
        """An archetype will not be used again. Free whatever was made for it alone."""

    def reserve(self, slots: int) -> None:
        """Grow its tables to this many rows."""

    # The phases of a tick, in order. Only the phases that a system overrides cost any time.

    def begin_step(self, seconds: float) -> None:
        """Before the ticks of one step: take in what the game has done since the last."""

    def sense(self, tick: int) -> None:
        """Look and listen."""

    def react(self, tick: int) -> None:
        """Follow up what the senses found."""

    def think(self, tick: int) -> None:
        """Decide, and give orders."""

    def move(self, tick: int) -> None:
        """Carry the orders out."""

    def resolve(self, tick: int) -> None:
        """Settle hits and removals."""

    # A body's life.

    def on_add(self, body: BodyState) -> None:
        """A body, new or loaded, has a slot. A loaded one may be dead."""

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        """An enemy has its first profile, or another. Write it into tables; emit nothing."""

    def on_spawn(self, enemy: EnemyState) -> None:
        """A new life has begun. Loading does not call this."""

    def check_profile(self, enemy: EnemyState, profile: Profile) -> None:
        """Raise if a living enemy could not take another profile. Change nothing."""

    def on_team_changed(self, enemy: EnemyState) -> None:
        """It is on another team."""

    def on_hostility_changed(self, enemy: EnemyState) -> None:
        """It hunts other teams."""

    def on_profile_changed(self, enemy: EnemyState) -> None:
        """All else about a living enemy's new profile has been done."""

    def before_death(self, enemy: EnemyState) -> None:
        """An enemy is about to die or leave. Its brain's halt hooks run here, and may kill it."""

    def on_death(self, body: BodyState) -> None:
        """A body is no longer alive. One that leaves while alive passes through here first."""

    def on_revive(self, target: TargetState) -> None:
        """A dead target is alive again."""

    def on_remove(self, body: BodyState) -> None:
        """A body is leaving its slot. Leave nothing there, and keep no hold on the body."""

    def on_level_changed(self, fixture: Entity | None) -> None:
        """A fixture has come, changed or gone. None stands for cells that were dug or built."""

    # Saving. What `save` and `save_body` write is also the world's fingerprint.

    def save(self, out: Writer) -> None:
        """Write its state under explicit names. Write nothing for a feature that is unused."""

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        """Its fields of one body's record. A target may have left the world.

        A background save reads them later, so they must hold no list or dict that will change.
        """
        return {}

    def is_unused(self) -> bool:
        """True promises that `save_body` has nothing for any enemy, which spares asking it."""
        return False

    def save_derived(self, out: Writer) -> None:
        """Write what a save needs to go on exactly, but which is no part of the fingerprint."""

    def load_level(self, saved: Reader) -> None:
        """Change the level as it was changed, before any body is added."""

    def load_departed(self, data: Meta) -> Entity | None:
        """Make an entity of its own that had gone, but that a saved value still refers to."""
        return None

    def load(self, saved: Reader) -> None:
        """Take up its state, once every body has been added."""

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        """The reverse of `save_body`. It comes after every system's `load`."""

    def after_load(self) -> None:
        """The whole save has been read."""

    # Snapshots, from which live and recorded drawing are both made.

    def snapshot(self) -> Facts:
        """Facts about the world that change only when the game changes them."""
        return {}

    def snapshot_motion(self) -> Facts:
        """Facts about the world that change by themselves. A recording asks in every tick."""
        return {}

    def snapshot_body(self, body: BodyState) -> Facts:
        """Quick facts about a body. A recording asks whenever they may have changed."""
        return {}

    def snapshot_in_depth(self, enemy: EnemyState) -> Facts:
        """Facts about an enemy that take longer. A recording asks a few times a second."""
        return {}

    def explain(self, enemy: EnemyState, other: BodyState) -> Facts:
        """Its fields of an `Explanation`, in the game's units. Asking changes nothing."""
        return {}
