"""The thinking system: when brains think, and how they share control of a body with the game."""

from __future__ import annotations

import contextlib
import math
import traceback
from collections.abc import Callable
from typing import Any

from lurker._errors import BadValueError, BrainError, warn
from lurker.brains import Node
from lurker.brains._arguments import of_agent
from lurker.brains._brain import Brain
from lurker.brains._instance import SLACK, BrainInstance
from lurker.brains._trace import Callback
from lurker.senses._tables import WAKE_NOW
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Parts
from lurker.simulation.core._events import NEVER
from lurker.simulation.core._stored import Meta, Reader, Writer
from lurker.simulation.core._system import Facts, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.thinking._budget import ACTION_WORK, POLL_WORK, THINK_WORK, Budget

POLL = 0.2
"""Seconds between the thinks of a brain that has something to poll."""
_FOR_EVER = 1e12  # seconds
_NO_MAIL: Meta = {"$tuple": []}  # as a save stores it
_RUN_DATA = "The run.data of {!r}"


def _raised_by_the_game(error: BaseException) -> bool:
    """Whether something like Ctrl-C came in a brain's own code, and not in a call to the world."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][1:]
    modules = [str(frame.f_globals.get("__name__")) for frame in frames]
    ours = [name for name in modules if name.startswith("lurker.")]
    return all(name.startswith("lurker.brains.") for name in ours) and modules[-1:] != ours[-1:]


class Head:
    """One enemy's brain, if it has one, and that brain's running state.

    Attributes:
        own: The brain was given to ``spawn``, so a change of profile leaves it be.
        mail: The events for its next think.
        beat: Its offset, in ticks, so that those who woke together do not poll together.
    """

    __slots__ = ("beat", "brain", "enabled", "instance", "mail", "name", "own")

    def __init__(self, beat: int = 0) -> None:
        self.beat = beat
        self.name: str | None = None
        self.brain: Brain | None = None
        self.instance: BrainInstance | None = None
        self.own = False
        self.enabled = True
        self.mail: tuple[object, ...] = ()


class ThinkingSystem(System):
    """The brain scheduler: runs each brain when its senses change, its order ends or a timer rings.

    Attributes:
        woken: The enemies that were woken in the latest tick, which a recording looks at.
        on_start: Told of each new instance before it thinks, so that a recording can trace it.
    """

    def __init__(self, core: Core, movement: MovementSystem) -> None:
        self._core, self._roster = core, core.roster
        self._clock, self._alarms, self._schedule = core.clock, core.alarms, core.schedule
        self._movement = movement
        self._heads = Parts[Head]()
        self.woken: list[EnemyState] = []
        self.on_start: Callable[[Brain, BrainInstance], None] | None = None
        self._budget = Budget()
        self._seats: list[Head | None] = []  # the heads again, by slot
        self._breakpoints: dict[BodyState, dict[str | Node, Callback | None]] = {}
        self._ordered = False
        self._news_work = 0  # in this tick. A first think is no news: it belongs to spawning.
        self._horizon = 0.0  # the time by which every polled brain is next asked
        self._period = core.clock.ticks(POLL)
        self._edited: dict[str, int] = {}  # brains that differ from the saved ones, while loading
        core.events.listeners.append(self.post)

    def head(self, enemy: EnemyState) -> Head:
        """Its brain. One that had left before the world was saved has none."""
        return self._heads.find(enemy) or Head()

    def start(self, enemy: EnemyState, own: str | None = None) -> None:
        """Halt the brain that an enemy has, and start the named one, or else its profile's."""
        head, name = self._heads[enemy], own or enemy.profile.brain
        brain = None if name is None else self._core.brains.find(name)
        self.halt(enemy)
        head.name, head.brain, head.own = name, brain, own is not None
        head.instance = None if brain is None else brain.start()
        self._on_new_instance(enemy)
        self._alarms.wake(enemy)

    def renew(self, enemy: EnemyState) -> None:
        """Take up an edited brain: from where the old one was if its outline is the same."""
        head = self._heads[enemy]
        if head.name is None or head.brain is None or head.instance is None:
            return
        brain = self._core.brains.find(head.name)
        if brain.digest != head.brain.digest:
            self.start(enemy, head.name if head.own else None)
        elif brain is not head.brain:
            head.brain, head.instance = brain, brain.restore(head.instance.to_data())
            self._on_new_instance(enemy)
            self._alarms.wake(enemy)

    def break_at(self, enemy: EnemyState, node: str | Node, call: Callback | None) -> None:
        """Set or clear a breakpoint, which outlasts a change of brain."""
        head = self._heads[enemy]
        if head.brain is None or head.instance is None:
            raise BadValueError(f"{enemy!r} has no brain to break in.")
        if call is not None:
            of_agent(call, "call")

        def stop(handle: object) -> None:
            if witness := self._schedule.witness:
                witness.flush()
            if call is not None:
                call(handle)

        head.brain.break_at(head.instance, node, call and stop)
        kept = self._breakpoints.setdefault(enemy, {})
        kept.pop(node, None)  # They are set again in order, since two may name one node.
        kept[node] = call and stop

    def _on_new_instance(self, enemy: EnemyState) -> None:
        if not (self._breakpoints or self.on_start):
            return
        if (head := self._heads[enemy]).brain and head.instance:
            if self.on_start:
                self.on_start(head.brain, head.instance)
            for node, call in self._breakpoints.get(enemy, {}).items():
                with contextlib.suppress(BadValueError):  # This brain has no such node.
                    head.brain.break_at(head.instance, node, call)

    def enable(self, enemy: EnemyState, enabled: bool) -> None:
        """Switch a brain on or off."""
        self._heads[enemy].enabled = enabled
        if enabled:
            self._alarms.wake(enemy)
        else:
            self.halt(enemy)

    def post(self, body: BodyState, event: object) -> None:
        """Keep an event for a brain's next think, if the brain could react to it."""
        head = self._heads.get(body)
        if head is not None and head.brain is not None and head.brain.listens(event) and body.alive:
            head.mail += (event,)
            self._alarms.cells[body.slot] = WAKE_NOW

    def post_to_group(self, group: str | None, event: object) -> None:
        """`post` to each member of a group, or with None to everyone."""
        for enemy in self._core.roster.enemies.values():
            if group in (None, enemy.group):
                self.post(enemy, event)

    def claim(self, enemy: EnemyState) -> bool:
        """Note that the running brain is giving an order, and say whether to carry it out."""
        instance, self._ordered = self._heads[enemy].instance, True
        return instance is None or instance.claim()

    def halt(self, enemy: EnemyState, *, for_good: bool = False) -> None:
        """Stop whatever a brain has running. If it may think, it starts afresh.

        ``for_good`` is for the end of a life, which does not pass through ``idle``.
        """
        head, schedule = self._heads[enemy], self._schedule
        brain, instance = head.brain, head.instance
        if brain is None or instance is None:
            return
        if instance.thinking:
            instance.aborted = True
        elif instance.records:
            outer, schedule.thinker = schedule.thinker, enemy
            try:
                brain.halt(instance, enemy.handle, self._clock.now)
            except BrainError as error:
                self._fail(enemy, error)
            finally:
                schedule.thinker = outer
            if not for_good:
                self._conclude(enemy, instance)
        self._alarms.wake(enemy)

    def reserve(self, slots: int) -> None:
        self._seats += [None] * (slots - len(self._seats))

    def think(self, tick: int) -> None:
        self.woken.clear()
        queue = self._budget.queue(self._alarms, tick, len(self._heads))
        slots, overdue, allowed, burst = queue
        now, self._news_work, served, work = tick / self._clock.rate, 0, 0, 0
        self._horizon = (tick + self._period) / self._clock.rate + SLACK
        try:
            for slot in slots:
                if (work >= allowed and served >= overdue) or self._news_work >= burst:
                    break
                work += self._ring(slot, tick, now)
                served += 1
        finally:
            self._schedule.thinker = None
        self._budget.close(self._alarms, queue, served, work, self._news_work)
        self._schedule.stats.thinks += served

    def on_add(self, body: BodyState) -> None:
        if isinstance(body, EnemyState):
            # The quotient spreads the beats of one kind when kinds are spawned in turn.
            head = Head((body.id + body.id // self._period) % self._period)
            self._heads[body] = self._seats[body.slot] = head

    def check_profile(self, enemy: EnemyState, profile: Profile) -> None:
        if not self._heads[enemy].own:
            self._core.brains.check(profile)

    def on_profile_changed(self, enemy: EnemyState) -> None:
        head = self._heads[enemy]
        if not head.own and enemy.profile.brain != head.name:
            self.start(enemy)
        elif not (enemy.commanded or self._schedule.thinker is enemy):
            self._alarms.wake(enemy)

    def before_death(self, enemy: EnemyState) -> None:
        self.halt(enemy, for_good=True)

    def on_death(self, body: BodyState) -> None:
        if isinstance(body, EnemyState):
            self._heads[body].mail = ()
            self._alarms.cells[body.slot] = NEVER

    def on_remove(self, body: BodyState) -> None:
        self._heads.retire(body)
        self._seats[body.slot] = None
        self._breakpoints.pop(body, None)

    def save(self, out: Writer) -> None:
        out.meta["usual_thinks"] = self._budget.usual

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        if (head := self._heads.get(body)) is None:
            return {}
        data: Meta = {"brain_enabled": head.enabled, "own_brain": head.own}
        data["mail"] = out.deferred(head.mail, "{!r}.mail", body) if head.mail else _NO_MAIL
        if head.brain is not None and head.instance is not None:
            if copy := head.instance.frozen():
                running = out.postponed(copy.to_data, _RUN_DATA, body)
            else:
                running = out.deferred(head.instance.to_data(), _RUN_DATA, body)
            data["brain"] = {"name": head.name, "digest": head.brain.digest, "mind": running}
        return data

    def load(self, saved: Reader) -> None:
        self._budget.usual = float(saved.meta["usual_thinks"])

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if not isinstance(body, EnemyState):
            return
        head = self._heads[body]
        head.enabled, head.own = data["brain_enabled"], data["own_brain"]
        head.mail = saved.value(data["mail"])
        if "brain" not in data:
            return
        name, digest = data["brain"]["name"], data["brain"]["digest"]
        self._core.brains.recall(name, digest)
        head.name, head.brain = name, self._core.brains.find(name)
        if head.brain.digest == digest:
            head.instance = head.brain.restore(saved.value(data["brain"]["mind"]))
            return
        head.instance, self._edited[name] = head.brain.start(), self._edited.get(name, 0) + 1
        if body.alive and not body.commanded:
            self._movement.stand(body)
            self._alarms.wake(body)

    def after_load(self) -> None:
        for name, count in self._edited.items():
            warn(
                f"The brain {name!r} has changed since this game was saved, so it starts afresh "
                f"in {count} of the enemies. They keep their memories and blackboards."
            )

    def snapshot_body(self, body: BodyState) -> Facts:
        if not isinstance(body, EnemyState):
            return {}
        head = self._heads[body]
        instance = head.instance
        return {
            "brain": head.brain and head.brain.digest,
            "running": instance.running if instance else (),
            "reason": instance and instance.reason,
            "since": instance and instance.since,
            "commanded": body.commanded or not head.enabled,
        }

    def explain(self, enemy: EnemyState, other: BodyState) -> Facts:
        head = self.head(enemy)
        if not enemy.alive:
            reason = "it has died" if enemy.state == "dead" else "it has left the world"
        elif head.instance is None:
            reason = "it has no brain, and obeys orders"
        elif not head.enabled:
            reason = "the game has switched its brain off"
        elif enemy.commanded:
            reason = "the game has given it an order"
        else:
            plans = head.brain.plans(head.instance) if head.brain else ()
            return {"reason": head.instance.reason, "since": head.instance.since, "plans": plans}
        return {"reason": reason}

    def _ring(self, slot: int, tick: int, now: float) -> int:
        """Wake whoever is in a slot, and return the work that took."""
        alarms, head = self._alarms.cells, self._seats[slot]
        enemy: Any = self._roster.bodies[slot]
        if head is None or not enemy.alive:
            alarms[slot] = NEVER
            return 0
        self.woken.append(enemy)
        brain, instance, by_news = head.brain, head.instance, alarms[slot] <= WAKE_NOW
        if brain is None or instance is None:
            alarms[slot] = enemy.stunned_until if tick < enemy.stunned_until else NEVER
            return POLL_WORK
        beat = self._period - (tick + head.beat) % self._period  # ticks to its next poll
        self._schedule.thinker = enemy
        mail: tuple[object, ...]
        try:
            # Whatever forbids a poll, such as a stun, has woken it or has emptied its watch.
            if instance.watch and not by_news and instance.wake > self._horizon and brain.on_beat:
                alarms[slot] = tick + beat
                if brain.poll(instance, enemy.handle, now):
                    return POLL_WORK
                mail, woken = (), True
                self._cancel_timer(slot)
            else:
                alarms[slot] = NEVER
                if tick < enemy.stunned_until:
                    alarms[slot], instance.watch = enemy.stunned_until, ()
                    return THINK_WORK
                mail, head.mail, woken = head.mail, (), by_news
                if enemy.commanded or not head.enabled:
                    return THINK_WORK
            self._ordered, is_news = False, by_news and instance.record_of[0] is not None
            when = brain.think(instance, enemy.handle, now, mail, beat / self._clock.rate, woken)
        except BaseException as error:
            self._cancel_timer(slot)
            when, is_news = self._survive(enemy, error, now), False
        self._schedule.thinker = None
        if instance.dropped or instance.state != enemy.state:
            self._conclude(enemy, instance)
        if when < _FOR_EVER or tick < enemy.ready_at:
            self._set_timer(enemy, instance, tick, when)
        work = POLL_WORK if instance.watch else ACTION_WORK if self._ordered else THINK_WORK
        if is_news:
            self._news_work += work
        return work

    def _cancel_timer(self, slot: int) -> None:
        if self._alarms.cells[slot] > WAKE_NOW:
            self._alarms.cells[slot] = NEVER

    def _set_timer(
        self, enemy: EnemyState, instance: BrainInstance, tick: int, when: float
    ) -> None:
        rate, alarms = self._clock.rate, self._alarms.cells
        if tick < enemy.ready_at:
            instance.wake = min(instance.wake, enemy.ready_at / rate)
            when = min(when, instance.wake)
        if enemy.alive and alarms[enemy.slot] == NEVER:
            alarms[enemy.slot] = max(math.ceil(when * rate - 1e-6), tick + 1)

    def _survive(self, enemy: EnemyState, error: BaseException, now: float) -> float:
        """When to think after an error. The brain has been halted, so the tick can go on."""
        if isinstance(error, BrainError):
            self._fail(enemy, error)
            return now + POLL
        if not _raised_by_the_game(error):
            raise error
        self._schedule.failures.append(error)
        return now

    def _conclude(self, enemy: EnemyState, instance: BrainInstance) -> None:
        """Act on a think or a halt, which may have given the enemy another brain."""
        if not enemy.alive:
            return
        if instance.dropped:
            instance.dropped = False
            self._movement.stand(enemy)
        if instance.state != enemy.state:
            self._core.roster.change_state(enemy, instance.state)

    def _fail(self, enemy: EnemyState, error: BrainError) -> None:
        """The step raises it once the tick is whole, so that the world stays usable."""
        error.args = (f"In the brain of {enemy!r}, {error}",)
        self._schedule.failures.append(error)
