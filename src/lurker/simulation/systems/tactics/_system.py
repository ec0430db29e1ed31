"""The tactics system: cover, claims, squads, and the budget that spreads searches over ticks."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from lurker._jit import Table, prepare
from lurker.geometry._frame import Inner
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, TargetState
from lurker.simulation.core._features import Feature
from lurker.simulation.core._stored import Meta, Reader, Writer, inner
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.tactics import _niches, _waypoints
from lurker.simulation.systems.tactics._claims import Claim, Claims
from lurker.simulation.systems.tactics._cover import Cover, CoverFinder, Wish
from lurker.simulation.systems.tactics._dead_ends import peel_dead_ends
from lurker.simulation.systems.tactics._flood import flood_from
from lurker.simulation.systems.tactics._ground import Flooder, Footing, Threat
from lurker.simulation.systems.tactics._niches import Niche, Verdict
from lurker.simulation.systems.tactics._routes import RouteFinder
from lurker.simulation.systems.tactics._snapping import snap_points
from lurker.simulation.systems.tactics._wording import claim_text, squad_text
from lurker.simulation.systems.terrain._system import TerrainSystem
from lurker.simulation.systems.thinking._system import ThinkingSystem

COVER_KERNELS = (flood_from, *_niches.KERNELS)
ROUTE_KERNELS = (flood_from, *_waypoints.KERNELS, peel_dead_ends)

SNAPSHOT_STEP = 1 / 32
"""What 1 stands for, in metres, in a snapshot's candidates."""

Candidate = tuple[Inner, float | str]
"""A place, and its score or else why it lost."""

_WORK_A_SECOND = 480.0  # in cover searches
_MOST_SHOWN = 400
_UNDERFOOT = 2.0  # metres


class TacticsSystem(System):
    """Keeps nothing, and compiles nothing, until somebody asks."""

    events = ("Barked",)

    def __init__(
        self,
        core: Core,
        terrain: TerrainSystem,
        movement: MovementSystem,
        perception: PerceptionSystem,
        thinking: ThinkingSystem,
    ) -> None:
        self._core = core
        self._collision = terrain.collision
        self._walking = movement.walking
        self._perception = perception
        self._thinking = thinking
        self._flooder = Flooder()
        self.claims = Claims()
        self._squads: dict[tuple[str, str], list[EnemyState]] | None = None
        self._busy_until = 0.0  # the tick by which the work that is booked will be done
        self._barks: dict[BodyState, tuple[str, float]] = {}  # the latest line, and when
        self._turns: dict[BodyState, int] = {}
        self._asked: dict[BodyState, Callable[[], Facts]] = {}  # for drawing only

    @functools.cached_property
    def covers(self) -> CoverFinder:
        """The search for cover. The first use compiles it."""
        prepare(*COVER_KERNELS)
        return CoverFinder(self._collision, self._flooder)

    @functools.cached_property
    def routes(self) -> RouteFinder:
        """The search for routes. The first use compiles it."""
        prepare(*ROUTE_KERNELS)
        return RouteFinder(self._collision, self._flooder)

    def footing(self, enemy: EnemyState) -> Footing | None:
        """Where an enemy stands on its mesh. None if it has none, or is far off it."""
        legs = enemy.archetype.parts.get(self._walking)
        found = legs and legs.mesh and legs.mesh.nearest(enemy.place(), _UNDERFOOT)
        return Footing(legs.mesh, legs.costs, *found) if legs and found else None

    def threat(self, enemy: EnemyState, subject: BodyState | Inner | None) -> Threat | None:
        """A place, or a body as an enemy knows of it. None stands for whatever it is after."""
        if isinstance(subject, tuple):
            return Threat(self._on_the_floor(enemy, subject))
        memories = self._perception.memories
        if subject is not None and not enemy.archetype.hunts(subject.team):
            return Threat(subject.place(), subject.height)
        if (memory := memories.recall(enemy, subject)) is None:
            return None
        body = self._core.roster.body_at(memory.who)
        if isinstance(body, TargetState):
            return Threat(memory.place, body.standing)
        if isinstance(body, EnemyState):
            return Threat(memory.place, body.profile.body.height)
        return Threat(memory.place)

    def find_cover(
        self, enemy: EnemyState, subject: BodyState | Inner | None, wish: Wish
    ) -> Cover | None:
        """Keep the cover that an enemy holds if that still serves, or else claim the best."""
        self._core.space.refuse_in_side_view("find_cover", "use a Query with hidden_from")
        threat, claim = self.threat(enemy, subject), self.claims.held.get(enemy)
        if not (
            threat
            and claim
            and claim.is_cover
            and self.covers.still_serves(enemy, claim, threat, wish)
        ):
            if claim:
                self.claims.drop(enemy)
            if threat is None or (footing := self.footing(enemy)) is None:
                return None
            others = self.claims.of_others(enemy)
            claim, niches = self.covers.search(enemy, footing, threat, wish, others)
            self.note_query(enemy, functools.partial(_verdicts, niches.tobytes(), niches.dtype))
        self.claim(enemy, claim)
        return self.cover_of(enemy)

    def cover_of(self, enemy: EnemyState) -> Cover | None:
        """The cover that an enemy holds, as the game gets it."""
        claim, out = self.claims.held.get(enemy), self._core.frame.point_out
        if claim is None or not claim.is_cover:
            return None
        peek = claim.peek and out(*claim.peek)
        return Cover(
            hide=out(*claim.place), peek=peek, stance="crouch" if claim.crouch else "stand"
        )

    def claim(self, enemy: EnemyState, claim: Claim | None) -> None:
        """Hold a place, or with None let it go. A brain's claim lasts as long as its action."""
        if claim is None or not enemy.alive:
            self.claims.drop(enemy)
            return
        thinks = self._core.schedule.thinker is enemy
        instance = self._thinking.head(enemy).instance if thinks else None
        self.claims.put(enemy, claim, instance.current.index if instance else None)

    def claimed(self, enemy: EnemyState) -> Inner | None:
        """The place that an enemy holds."""
        claim = self.claims.held.get(enemy)
        return claim.place if claim else None

    def wait_for_turn(self, enemy: EnemyState, work: float) -> float:
        """The seconds until a brain may do some work. They take turns in the order of asking."""
        clock = self._core.clock
        if self._core.schedule.thinker is not enemy:
            return 0.0
        if self._turns.get(enemy, -math.inf) < clock.tick - 1:
            start = max(self._busy_until, clock.tick)
            self._turns[enemy] = int(start)
            self._busy_until = start + work * clock.rate / _WORK_A_SECOND
        if self._turns[enemy] > clock.tick:
            return (self._turns[enemy] - clock.tick) / clock.rate
        del self._turns[enemy]
        return 0.0

    def squad(self, enemy: EnemyState) -> list[EnemyState]:
        """The living of its group and team, oldest first. With no group it is alone."""
        if enemy.group is None:
            return [enemy] if enemy.alive else []
        if self._squads is None:
            self._squads = {}
            for each in sorted(self._core.roster.enemies.values(), key=lambda each: each.id):
                if each.alive and each.group is not None:
                    self._squads.setdefault((each.group, each.team), []).append(each)
        return self._squads.get((enemy.group, enemy.team), [])

    def regroup(self) -> None:
        """Note that somebody has joined or left a squad."""
        self._squads = None

    def tell_squad(self, enemy: EnemyState) -> None:
        """Report what an enemy is after to those of its squad whose news of it is older."""
        memories = self._perception.memories
        if (news := memories.recall(enemy)) is None:
            return
        about = memories.target(enemy)
        known = ((each, memories.recall(each, about)) for each in self.squad(enemy))
        behind = [
            each
            for each, old in known
            if old is None or (old.tick < news.tick and not memories.seeing(each))
        ]
        self._perception.inform(behind, about, news.place)

    def bark(self, enemy: EnemyState, line: str) -> None:
        """Tell the game what an enemy is doing."""
        self._barks[enemy] = line, self._core.clock.now
        self._core.events.emit(
            "Barked", enemy, enemy=enemy.handle, line=line, position=enemy.position()
        )

    def note_query(self, enemy: EnemyState, candidates: Callable[[], list[Candidate]]) -> None:
        """Keep an enemy's latest query, which is listed only if it is drawn."""
        if enemy.alive:
            self._asked[enemy] = _Listing(candidates)

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        return (*COVER_KERNELS, *ROUTE_KERNELS, snap_points) if feature == "tactics" else ()

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        return (*COVER_KERNELS, *ROUTE_KERNELS) if profile.brain in ("soldier", "medic") else ()

    def think(self, tick: int) -> None:
        made_by = self.claims.made_by
        for enemy in self._thinking.woken if made_by else ():
            if enemy in made_by:
                instance = self._thinking.head(enemy).instance
                if instance is None or made_by[enemy] not in instance.records:
                    self.claims.drop(enemy)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        self.regroup()

    def on_spawn(self, enemy: EnemyState) -> None:
        self.regroup()

    def on_death(self, body: BodyState) -> None:
        self.regroup()
        self.claims.drop(body)
        self._turns.pop(body, None)
        self._barks.pop(body, None)
        self._asked.pop(body, None)

    def explain(self, enemy: EnemyState, other: BodyState) -> Facts:
        if not enemy.alive:
            return {}
        claim, mates = self.claims.held.get(enemy), self.squad(enemy)
        states = [each.handle.state for each in mates if each is not enemy]
        lines = (
            claim and claim_text(claim, enemy.place(), self._core.frame),
            squad_text(enemy.group, states, self._barks.get(enemy)),
        )
        return {"tactics": tuple(filter(None, lines))}

    def save(self, out: Writer) -> None:
        if self._busy_until:
            out.meta["tactics"] = {"busy_until": self._busy_until}

    def load(self, saved: Reader) -> None:
        self._busy_until = float(saved.meta.get("tactics", {"busy_until": 0.0})["busy_until"])
        self.regroup()

    def is_unused(self) -> bool:
        return not (self._turns or self._barks or self.claims.held)

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        data: Meta = {"query_turn": self._turns[body]} if body in self._turns else {}
        if body in self._barks:
            data["bark"] = self._barks[body]
        if claim := self.claims.held.get(body):
            data["claim"] = claim._asdict() | {"made_by": self.claims.made_by.get(body)}
        return data

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if "query_turn" in data:
            self._turns[body] = int(data["query_turn"])
        if bark := data.get("bark"):
            self._barks[body] = str(bark[0]), float(bark[1])
        if held := data.get("claim"):
            peek = held["peek"] and inner(held["peek"])
            claim = Claim(inner(held["place"]), peek, bool(held["crouch"]), bool(held["is_cover"]))
            self.claims.put(body, claim, held["made_by"])

    def snapshot_in_depth(self, enemy: EnemyState) -> Facts:
        if not (enemy in self._asked or enemy in self.claims.held):
            return {"claim": None, "query": None} if self._flooder.stamp or self._asked else {}
        listing = self._asked.get(enemy)
        return {"claim": self.snapshot_claim(enemy), "query": listing() if listing else None}

    def snapshot_claim(self, enemy: EnemyState) -> list[int] | None:
        """The place that an enemy holds, and any that it peeks from."""
        claim = self.claims.held.get(enemy)
        return (
            None
            if claim is None
            else _stepped(claim.place) + (_stepped(claim.peek) if claim.peek else [])
        )

    def _on_the_floor(self, enemy: EnemyState, place: Inner) -> Inner:
        """A point may be given at the feet or at the eye."""
        legs = None if self._core.flat else enemy.archetype.parts.get(self._walking)
        found = legs and legs.mesh and legs.mesh.nearest(place, _UNDERFOOT)
        return (place[0], place[1], min(found[1][2], place[2])) if found else place


class _Listing:
    """A query's candidates as plain facts, worked out once."""

    def __init__(self, candidates: Callable[[], list[Candidate]]) -> None:
        self._candidates = candidates
        self._facts: Facts | None = None

    def __call__(self) -> Facts:
        if self._facts is None:
            shown = sorted(self._candidates(), key=lambda each: isinstance(each[1], str))[
                :_MOST_SHOWN
            ]
            self._facts = {
                "points": [part for place, _ in shown for part in _stepped(place)],
                "verdicts": [it if isinstance(it, str) else round(it, 2) for _, it in shown],
            }
        return self._facts


def _stepped(place: Inner) -> list[int]:
    return [round(part / SNAPSHOT_STEP) for part in place]


def _verdicts(rows: bytes, dtype: Any) -> list[Candidate]:
    """The niches that a search tried. Scores are costs with their sign turned."""
    niches: Table[Niche] = np.frombuffer(rows, dtype)  # type: ignore[assignment]
    return [
        (
            (x, y, z),
            -cost if verdict == Verdict.GOOD else Verdict(verdict).name.lower().replace("_", " "),
        )
        for x, y, z, cost, verdict in niches[["x", "y", "z", "cost", "verdict"]].tolist()
    ]
