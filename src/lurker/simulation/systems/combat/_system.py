"""The combat system: chooses and starts attacks, and settles them when their ticks come."""

from __future__ import annotations

from collections.abc import Callable, Container
from contextlib import AbstractContextManager

from lurker._errors import BadValueError, suggest
from lurker.geometry._frame import Inner
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, entity_of
from lurker.simulation.core._stored import Meta, Reader, Writer
from lurker.simulation.core._system import Facts, System
from lurker.simulation.systems.combat._attacks import Move, attacks_of
from lurker.simulation.systems.combat._harm import Harm, Launch
from lurker.simulation.systems.combat._lines import Line, Lines, gap_between
from lurker.simulation.systems.combat._readiness import Readiness, is_unlocked
from lurker.simulation.systems.combat._strikes import DASHING, Strikes, Swing
from lurker.simulation.systems.combat._turns import Turns
from lurker.simulation.systems.combat._wounds import Wounds
from lurker.simulation.systems.dash._system import DashSystem
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.terrain._system import TerrainSystem

_DASH_IN_REACHES = 1.5  # so that it runs past where its victim stood
_STORED_SWING = ("name", "began", "strikes", "high")  # Format 1 has only victim, mark and tick.


class CombatSystem(System):
    """Looks at an enemy only in the ticks that have been booked for it."""

    events = ("AttackStarted", "Attacked", "Hit", "Died", "Exploded", "ReloadStarted")

    def __init__(
        self,
        core: Core,
        terrain: TerrainSystem,
        movement: MovementSystem,
        perception: PerceptionSystem,
        dash: DashSystem,
    ) -> None:
        self._core = core
        self._movement = movement
        self._memories = perception.memories
        self._dash = dash
        self._lines = Lines(core, terrain.collision, perception.senses)
        self._wounds = Wounds(core, terrain.collision, perception, self._book, dash.push, self.stun)
        self._strikes = Strikes(core, terrain.collision, self._lines, self._wounds)
        self._readiness = Readiness(core.clock)
        self._turns = Turns(core.clock)
        self._swings: dict[BodyState, Swing] = {}
        self._tracking: dict[EnemyState, None] = {}  # those that turn after their victims
        self._booked: dict[int, list[EnemyState]] = {}
        if dash:
            dash.on_end.append(self._end_dash)

    def launch_with(self, launch: Callable[[Launch, Harm], object]) -> None:
        """Name what puts projectiles in flight."""
        self._strikes.launch = launch

    def attacks(self, archetype: Archetype) -> dict[str | None, Move]:
        """An archetype's attacks, by name."""
        attacks: dict[str | None, Move] = archetype.parts[self]
        return attacks

    def chosen(self, enemy: EnemyState, name: str | None) -> list[Move]:
        """The attack of a name, or with None all that an enemy may pick from."""
        attacks = self.attacks(enemy.archetype)
        if name is None:
            return [move for move in attacks.values() if move.settings.weight]
        if not (isinstance(name, str) and name in attacks):
            names = [each for each in attacks if each]
            fix = suggest(name, names) if names else "Give its profile some under attacks."
            raise BadValueError(f"{enemy!r} has no attack named {name!r}. {fix}")
        return [attacks[name]]

    def attacking(self, enemy: EnemyState) -> bool:
        """Whether it is winding up, or in the middle of a burst or of a charge."""
        return enemy in self._swings

    def current(self, enemy: EnemyState) -> str | None:
        """The name of the attack that it is making."""
        return self._swings[enemy].name if enemy in self._swings else None

    def engaged(self) -> list[BodyState]:
        """Those that are attacking or recovering."""
        return [*self._swings, *self._readiness.recovering()]

    def recovering(self, enemy: EnemyState) -> bool:
        """Whether it stands spent after an attack."""
        return self._readiness.recovery(enemy) is not None

    def progress(self, enemy: EnemyState) -> float:
        """How far it is through its wind-up, or else its recovery, from 0 to 1."""
        swing, clock = self._swings.get(enemy), self._core.clock
        if swing is not None:
            wind_up = clock.ticks(self.attacks(enemy.archetype)[swing.name].settings.wind_up)
            span: tuple[int, int] | None = (swing.began, swing.began + wind_up + 1)
        else:
            span = self._readiness.recovery(enemy)
        share = 0.0 if span is None else (clock.tick - clock.ahead - span[0]) / (span[1] - span[0])
        return min(max(share, 0.0), 1.0)

    def ready(self, enemy: EnemyState, name: str | None = None) -> bool:
        """Whether it could start an attack, if its target were open to it."""
        if self._core.clock.tick < enemy.stunned_until or not enemy.alive or enemy in self._swings:
            return False
        tick, ready_at = self._core.clock.tick, self._readiness.ready_at
        for move in self.chosen(enemy, name):
            if tick >= ready_at(enemy, move) and is_unlocked(enemy, move):
                return True
        return False

    def rounds(self, enemy: EnemyState, name: str | None) -> int | None:
        """The fewest rounds in any of the chosen attacks' magazines."""
        counts = [self._readiness.rounds(enemy, move) for move in self.chosen(enemy, name)]
        return min((count for count in counts if count is not None), default=None)

    def reload(self, enemy: EnemyState, name: str | None) -> bool:
        """Begin to refill the chosen attacks' magazines, and say whether any needed it."""
        moves = [] if enemy in self._swings else self.chosen(enemy, name)
        return bool([move for move in moves if self._reload(enemy, move)])

    def remembered_gap(self, enemy: EnemyState) -> float:
        """The gap to where it believes its target to be, as the ranges of attacks measure it."""
        memory, target = self._memories.recall(enemy), self._memories.target(enemy)
        return gap_between(enemy, target or enemy, memory.place) if memory else 0.0

    def next_attack(self, enemy: EnemyState, among: Container[str | None] = ()) -> str | None:
        """Of the attacks that are ready soonest, the one whose range is nearest to its target's.

        With ``among``, it keeps to those names.
        """
        away, tick = self.remembered_gap(enemy), self._core.clock.tick

        def wait_and_walk(move: Move) -> tuple[int, float]:
            walk = max(away - move.reach, move.settings.min_range - away, 0.0)
            return max(self._readiness.ready_at(enemy, move), tick), walk

        moves = [move for move in self.chosen(enemy, None) if is_unlocked(enemy, move)]
        moves = [move for move in moves if move.name in among] if among else moves
        return min(moves, key=wait_and_walk).name if moves else None

    def refusal(self, enemy: EnemyState, victim: BodyState, move: Move) -> str | None:
        """Why an attack cannot start now, or None if it can."""
        if not enemy.alive or victim is enemy:
            return "it cannot attack itself" if enemy.alive else "it is dead"
        if enemy.stunned() or enemy in self._swings:
            return "stunned" if enemy.stunned() else "already attacking"
        line = self._readiness.why_not(enemy, move) or self._opening(enemy, victim, move)
        if isinstance(line, str):
            return line
        return None if self._turns.is_free(enemy, victim, move) else "not its turn"

    def must_close_in(self, enemy: EnemyState, name: str | None) -> bool:
        """Whether the target that it sees is within an attack's reach, and yet safe from it."""
        victim, move = self._memories.target(enemy), self.attacks(enemy.archetype)[name]
        if not (victim and self._memories.seeing(enemy)) or gap_between(enemy, victim) > move.reach:
            return False
        why = self._opening(enemy, victim, move)
        return isinstance(why, str) and why.startswith(("too far", "blocked"))

    def can_begin(self, enemy: EnemyState, victim: BodyState | None, name: str | None) -> bool:
        """Whether `begin` would start a wind-up."""
        moves = self.chosen(enemy, name)
        return victim is not None and any(not self.refusal(enemy, victim, it) for it in moves)

    def begin(self, enemy: EnemyState, victim: BodyState, name: str | None = None) -> bool:
        """Start a wind-up. With no name, it draws by weight from the attacks that fit."""
        moves = self.chosen(enemy, name)
        if victim is enemy or enemy in self._swings or enemy.stunned():
            return False
        ready = [move for move in moves if self._readiness.why_not(enemy, move) is None]
        lines = [(move, self._opening(enemy, victim, move)) for move in ready]
        fitting = [(move, line) for move, line in lines if isinstance(line, Line)]
        if len(fitting) > 1:
            fitting = [
                it for it in fitting if self._turns.is_free(enemy, victim, it[0])
            ] or fitting[:1]
        if not fitting:
            return False
        move, line = fitting[_draw(enemy, [move.settings.weight for move, _ in fitting])]
        if enemy.profile.group.attackers and not self._turns.take(enemy, victim, move):
            return False
        self._wind_up(enemy, victim, move, line)
        return True

    def interrupt(self, enemy: BodyState) -> None:
        """Lose any wind-up."""
        if self._swings.pop(enemy, None) and isinstance(enemy, EnemyState):
            self._tracking.pop(enemy, None)

    def hurt(self, victim: BodyState, amount: float, attacker: BodyState | None) -> None:
        """Take health from a living body, which alerts or kills it."""
        self._wounds.hurt(victim, amount, attacker)

    def land(self, harm: Harm, body: BodyState | None, at: Inner, velocity: Inner, id: int) -> None:
        """Settle a projectile that has ended, on a body or not."""
        self._wounds.land(harm, body, at, velocity, id)

    def volley(self) -> AbstractContextManager[None]:
        """For landing many projectiles at once."""
        return self._wounds.volley()

    def kill(self, victim: BodyState, killer: BodyState | None) -> None:
        """End a life."""
        self._wounds.kill(victim, killer)

    def stun(self, enemy: EnemyState, seconds: float) -> None:
        """Hold an enemy still. A shorter stun does not cut a longer one."""
        clock = self._core.clock
        ticks = clock.ticks(seconds)
        if enemy.alive and ticks and clock.tick + ticks > enemy.stunned_until:
            enemy.stunned_until = clock.tick + ticks
            self.interrupt(enemy)
            self._movement.crowd.hold(enemy.slot, ticks)
            self._core.alarms.wake(enemy)

    def prepare(self, archetype: Archetype) -> None:
        archetype.parts[self] = attacks_of(archetype.profile)

    def think(self, tick: int) -> None:
        for enemy in self._tracking:
            if memory := self._memories.recall(enemy, self._swings[enemy].victim):
                self._movement.turn_to(enemy, memory.place)

    def resolve(self, tick: int) -> None:
        """Land the blows that are due, and clear away the corpses."""
        while booked := self._booked.pop(tick, None):
            for enemy in sorted(booked, key=lambda enemy: enemy.id):
                if (swing := self._swings.get(enemy)) and swing.tick == tick:
                    self._strike(enemy, swing)
                elif self._wounds.remove_at.get(enemy) == tick:
                    self._core.roster.remove(enemy)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if old is None:
            return
        if (swing := self._swings.get(enemy)) and swing.name not in self.attacks(enemy.archetype):
            self.interrupt(enemy)
        self._spare_new_friends(enemy, old)
        target = self._memories.target(enemy)
        if target and self._memories.seeing(enemy):
            moves = self.attacks(enemy.archetype).values()
            lines = (self._lines.to_land(enemy, target, move) for move in moves)
            self._memories.watchers.in_reach[enemy.slot] = any(isinstance(it, Line) for it in lines)

    def on_death(self, body: BodyState) -> None:
        self.interrupt(body)
        self._turns.drop(body)
        self._readiness.forget(body)

    def on_remove(self, body: BodyState) -> None:
        self._wounds.remove_at.pop(body, None)

    def save(self, out: Writer) -> None:
        teamwork = out.meta.setdefault("stealth", {}).setdefault("teamwork", {})
        teamwork["turns"] = self._turns.to_data()

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        if not isinstance(body, EnemyState):
            return {}
        data = {"remove_at": self._wounds.remove_at.get(body, 0)} | self._readiness.to_data(body)
        if swing := self._swings.get(body):
            fields = {"victim": swing.victim.handle, "mark": swing.mark, "tick": swing.tick}
            fields |= {name: getattr(swing, name) for name in _STORED_SWING}
            data["swing"] = out.value(fields, "An attack")
        return data

    def load(self, saved: Reader) -> None:
        self._turns.restore(saved.meta["stealth"]["teamwork"]["turns"])

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if not isinstance(body, EnemyState):
            return
        self._readiness.restore(body, data)
        if "swing" in data:
            fields = saved.value(data["swing"])
            swing = Swing(entity_of(fields["victim"]), fields["mark"], fields["tick"])
            swing.began = swing.tick - self._core.clock.ticks(body.profile.attack.wind_up)
            for name in fields.keys() & _STORED_SWING:
                setattr(swing, name, fields[name])
            self._enter(body, swing, self.attacks(body.archetype)[swing.name])
        if not body.alive:
            self._wounds.lay_out(body, data["remove_at"])

    def snapshot_body(self, body: BodyState) -> Facts:
        """With the shape of the attack that it is making, so that its warning can be drawn."""
        if not isinstance(body, EnemyState):
            return {}
        if (swing := self._swings.get(body)) is None:
            return {"attacking": False, "attack": None}
        attack = self.attacks(body.archetype)[swing.name].settings
        keys = ("reach", "arc", "blast_radius", "lock_aim", "count", "spread", "projectile_speed")
        shape = {key: getattr(attack, key) for key in keys}
        shape |= {"name": swing.name, "mark": swing.mark, "victim": swing.victim.id}
        return {
            "attacking": True,
            "attack": shape
            | {"dash": _dash_distance(attack.dash_speed, attack.dash_distance, attack.reach)},
        }

    def explain(self, enemy: EnemyState, other: BodyState) -> Facts:
        moves = self.attacks(enemy.archetype).values()
        return {
            "attacks": {move.name or "attack": self.refusal(enemy, other, move) for move in moves}
        }

    def _opening(self, enemy: EnemyState, victim: BodyState, move: Move) -> Line | str:
        line = self._lines.to_begin(enemy, victim, move)
        charges = move.settings.dash_speed and isinstance(line, Line)
        if charges and self._dash and not self._dash.has_room(enemy, victim):
            return "blocked by something that it cannot run past"
        return line

    def _spare_new_friends(self, enemy: EnemyState, old: Archetype) -> None:
        """Call off the attacks between an enemy and those that it has just stopped fighting."""
        swing, new = self._swings.get(enemy), enemy.archetype
        if swing and old.hunts(swing.victim.team) and not new.hunts(swing.victim.team):
            self.interrupt(enemy)
        for attacker, swing in list(self._swings.items()) if old.profile.team != enemy.team else ():
            if swing.victim is enemy and isinstance(attacker, EnemyState):
                hunts = attacker.archetype.hunts
                if hunts(old.profile.team) and not hunts(enemy.team):
                    self.interrupt(attacker)
                    self._core.alarms.wake(attacker)

    def _book(self, enemy: EnemyState, tick: int) -> None:
        self._booked.setdefault(tick, []).append(enemy)

    def _enter(self, enemy: EnemyState, swing: Swing, move: Move) -> None:
        self._swings[enemy] = swing
        if swing.tick != DASHING:
            self._book(enemy, swing.tick)
            if move.settings.arc < 360.0 and not move.settings.lock_aim:
                self._tracking[enemy] = None

    def _wind_up(self, enemy: EnemyState, victim: BodyState, move: Move, line: Line) -> None:
        clock, attack = self._core.clock, move.settings
        mark, lands_at = (
            self._strikes.locked_mark(line, victim, move),
            clock.tick + clock.ticks(attack.wind_up),
        )
        swing = Swing(victim, mark, lands_at, move.name, clock.tick, attack.burst, line.high)
        self._enter(enemy, swing, move)
        self._readiness.start_cooldown(enemy, move)
        self._movement.turn_to(enemy, mark)
        aim = self._strikes.aim(enemy, line.origin, mark)
        self._strikes.announce("AttackStarted", enemy, swing, line.origin, aim)

    def _strike(self, enemy: EnemyState, swing: Swing) -> None:
        move, clock = self.attacks(enemy.archetype)[swing.name], self._core.clock
        if move.settings.dash_speed:
            self._charge(enemy, swing, move)
            return
        emptied = self._readiness.spend_round(enemy, move)
        swing.strikes = 0 if emptied or not swing.victim.alive else swing.strikes - 1
        if swing.strikes:
            swing.tick = clock.tick + max(clock.ticks(move.settings.burst_interval), 1)
            self._book(enemy, swing.tick)
        else:
            self._finish(enemy, move)
        self._strikes.strike(enemy, swing, move)
        if emptied and enemy.alive:
            self._reload(enemy, move)

    def _finish(self, enemy: EnemyState, move: Move) -> None:
        """End a swing, and have the brain woken when it can make the next."""
        self.interrupt(enemy)
        self._core.alarms.wake(enemy)
        if ticks := self._core.clock.ticks(move.settings.recovery):
            self._readiness.recover(enemy, ticks)
            self._movement.crowd.hold(enemy.slot, ticks)

    def _reload(self, enemy: EnemyState, move: Move) -> bool:
        if began := self._readiness.reload(enemy, move):
            seconds = move.settings.reload
            self._core.events.emit(
                "ReloadStarted", enemy, enemy=enemy.handle, name=move.name, duration=seconds
            )
        return began

    def _charge(self, enemy: EnemyState, swing: Swing, move: Move) -> None:
        attack, here = move.settings, enemy.chest()
        follows = not attack.lock_aim and isinstance(
            self._lines.to_land(enemy, swing.victim, move), Line
        )
        mark = swing.victim.chest() if follows else swing.mark
        aim = self._strikes.aim(
            enemy, here, mark if self._movement.flies(enemy) else (*mark[:2], here[2])
        )
        self._strikes.announce("Attacked", enemy, swing, here, aim)
        self._tracking.pop(enemy, None)
        self._dash.start(
            enemy,
            aim,
            attack.dash_speed,
            _dash_distance(attack.dash_speed, attack.dash_distance, attack.reach),
        )
        swing.tick = DASHING
        if not self._dash.dashing(enemy):
            self._finish(enemy, move)

    def _end_dash(self, enemy: EnemyState, bumped: bool, body: BodyState | None) -> None:
        if (swing := self._swings.get(enemy)) is None or swing.tick != DASHING or not enemy.alive:
            return
        move = self.attacks(enemy.archetype)[swing.name]
        self._finish(enemy, move)
        if bumped and body is None:
            self.stun(enemy, move.settings.wall_stun)
        elif body and move.settings.hits:
            harm = self._strikes.harm(enemy, move)
            if body is swing.victim or harm.harms(body):
                self._wounds.land(harm, body, body.chest(), (*enemy.heading(), 0.0))


def _dash_distance(speed: float, distance: float | None, reach: float) -> float:
    return speed and (_DASH_IN_REACHES * reach if distance is None else distance)


def _draw(enemy: EnemyState, weights: list[float]) -> int:
    """An index, by weight. With only one, its random stream is left alone."""
    left = enemy.random.random() * sum(weights) if len(weights) > 1 else 0.0
    for index, weight in enumerate(weights):
        if (left := left - weight) < 0.0:
            return index
    return len(weights) - 1
