"""A world as named fields."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lurker._errors import BadValueError, warn
from lurker.levels._level import level_to_data
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity, TargetState
from lurker.simulation.core._stored import Arrays, Meta, under
from lurker.simulation.profiles._profile import Profile, profile_to_data
from lurker.simulation.saving import _format
from lurker.simulation.saving._values import encode


def capture(core: Core) -> tuple[Meta, Arrays]:
    """All that a save holds: the state, the level, and the meshes as edits have left them."""
    out = SaveWriter(core, warn)
    out.write_state(events=True)
    out.meta["level"], level = level_to_data(core.level)
    out.arrays |= under("level", level)
    out.meta["capacity"] = core.roster.capacity
    out.meta["prepared"] = [profile_to_data(each) for each in core.roster.prepared]
    for system in core.systems:
        system.save_derived(out)
    return _format.in_order(out.meta, _format.DOCUMENT), out.arrays


def capture_state(core: Core) -> tuple[Meta, Arrays]:
    """Everything that changes, but for the events that wait for the next step."""
    out = SaveWriter(core)
    out.write_state(events=False)
    return _format.in_order(out.meta, _format.STATE), out.arrays


class SaveWriter:
    """Collects the profiles in use, and the entities that are referred to though they have gone."""

    def __init__(self, core: Core, on_change: Callable[[str], None] | None = None) -> None:
        self._core = core
        self._on_change = on_change
        self.meta: Meta = {}
        self.arrays: Arrays = {}
        self._profiles: dict[tuple[Profile, object], int] = {}
        self._gone: dict[int, Entity] = {}

    def value(self, value: Any, where: str) -> Any:
        """A value that may hold handles and events, as JSON."""
        return encode(value, where, self._id_of, self._core.events.classes, self._on_change)

    def profile(self, profile: Profile) -> int:
        """The number under which a profile is stored."""
        return self._profiles.setdefault((profile, profile.source), len(self._profiles))

    def later(self, folder: str, arrays: Callable[[], Arrays]) -> None:
        self.arrays |= under(folder, arrays())

    def profiles(self) -> list[Meta]:
        """Those that have been numbered."""
        return [profile_to_data(profile) for profile, _ in self._profiles]

    def write_state(self, events: bool) -> None:
        """Fill in the core's names, and have each system fill in its own."""
        core, roster, clock = self._core, self._core.roster, self._core.clock
        self.arrays["wake_at"] = core.alarms.at[: len(roster.bodies)]
        self.meta |= {
            "seed": core.seed,
            "chance": core.random.state,
            "tick_rate": clock.rate,
            "tick": clock.tick,
            "ahead": clock.ahead,
            "next_id": roster.next_id,
            "slots": len(roster.bodies),
            "targets": [self._target(each) for each in roster.targets.values()],
            "enemies": [self._enemy(each) for each in roster.enemies.values()],
        }
        for system in core.systems:
            system.save(self)
        self.meta["blackboards"] = {
            group: self.value(notes, f"world.blackboard({group!r})")
            for group, notes in sorted(core.blackboards.items())
            if notes
        }
        self.meta["events"] = self.value(core.events.waiting if events else [], "An event")
        self.meta["departed"] = [self.departed(each) for each in self._gone.values()]
        self.meta["profiles"] = self.profiles()

    def departed(self, entity: Entity) -> Meta:
        """As much of something that has gone as its handle can still be asked for."""
        if isinstance(entity, TargetState):
            data: Meta = _format.in_order(self._target(entity), _format.TARGET)
            return data | {"type": "target"}
        if not isinstance(entity, EnemyState):
            return entity.record()
        return {
            "id": entity.id,
            "type": "enemy",
            "profile": self.profile(entity.profile),
            "place": entity.parting,
            "state": entity.state,
        }

    def _id_of(self, entity: Entity) -> int:
        if entity.space is not self._core.space:
            raise BadValueError(f"A blackboard holds {entity!r}, which belongs to another world.")
        if not entity.in_play:
            self._gone[entity.id] = entity
        return entity.id

    def _body(self, body: BodyState) -> Meta:
        data = {"id": body.id, "slot": body.slot, "place": body.place()}
        data |= {"alive": body.alive, "health": body.health}
        for system in self._core.systems:
            data |= system.save_body(body, self)
        return data

    def _target(self, target: TargetState) -> Meta:
        stoops = target.height != target.given_height
        return {
            "max_health": target.max_health,
            "team": target.team,
            "radius": target.radius,
            "height": target.height,
            "standing": target.standing,
            "position": target.given,
            **({"given_height": target.given_height} if stoops else {}),
        } | self._body(target)

    def _enemy(self, enemy: EnemyState) -> Meta:
        return {
            "state": enemy.state,
            "commanded": enemy.commanded,
            "group": enemy.group,
            "ready_at": enemy.ready_at,
            "stunned_until": enemy.stunned_until,
            "blackboard": self.value(enemy.blackboard, f"{enemy!r}.blackboard"),
            "home": self.value(enemy.home, "A home"),
            "profile": self.profile(enemy.profile),
            "facing": enemy.heading(),
            "chance": enemy.random.state,
            "route": {"points": enemy.route.points, "neighbours": enemy.route.neighbours},
        } | self._body(enemy)
