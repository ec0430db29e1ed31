"""What an enemy suspects, how it hunts with others, and its account of itself."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from lurker._errors import BadValueError
from lurker.geometry._frame import Point, PointLike
from lurker.senses._lookout import Silhouette
from lurker.simulation._body import Body, body_of
from lurker.simulation._explaining import explain
from lurker.simulation._explanation import STAGES, Alertness, Explanation
from lurker.simulation._ring import JOINS_WITHIN
from lurker.simulation._target import STANDARD
from lurker.simulation._walker import Walker

if TYPE_CHECKING:
    from lurker.simulation._enemy import Enemy
    from lurker.simulation._lights import Light
    from lurker.simulation._searches import Belief

_USUAL_SHOUT = 20.0  # metres
_IN_PLACE = 0.25  # metres
_STANDS_ITS_GROUND = 0.3  # A target slower than this share of the enemy's run can be surrounded.


class Stalking(Walker):
    """The part of `Enemy` that stealth games need."""

    __slots__ = ()

    def explain(self, target: Body | None = None) -> Explanation:
        """Why it does or does not see a body, and why it is in its state. Print it, or read it.

        With no argument it is about its own `target`, or else the nearest of the world's targets.
        """
        if target is None:
            here, targets = self.position, self._world.targets
            nearest = min(targets, key=lambda each: math.dist(each.position, here), default=None)
            if (target := self.target or nearest) is None:
                raise BadValueError("The world has no target to explain. Name a body, or add one.")
        return explain(self._enemy, body_of(self._world, target, "target"))

    def awareness(self, target: Body | None = None) -> float:
        """How aware it is of a body, from 0 to 1, for a meter. With none: the most for any.

        Without ``awareness.gradual`` this is 1 while it sees the body, and 0.5 while it only
        remembers it.
        """
        return self._inkling(target)[0]

    def alertness(self, target: Body | None = None) -> Alertness:
        """The stage of its `awareness`: ``"unaware"``, ``"suspicious"`` or ``"alert"``."""
        return STAGES[self._inkling(target)[1]]

    @property
    def jumpy(self) -> bool:
        """Whether a recent scare makes it quicker to notice."""
        return self._world._clock.tick < self._watch("jumpy_until", 0)

    @property
    def searchlight(self) -> Light | None:
        """The light that its profile gives it, or None."""
        return self._world._stealth.searchlight_of(self)

    def notice_rates(self, points: Iterable[PointLike]) -> NDArray[np.float64]:
        """For each point, the awareness a second that a walker with its feet there would cause.

        It is 0 where the walker could not be seen, and infinite where it would be noticed at once.
        Targets' torches are left out. Use it for heat maps, and for bots that sneak.
        """
        world = self._world
        feet = world._frame.points_in(points, "points")
        rates = np.zeros(len(feet))
        if self._alive:
            world._stealth.refresh()
            slots, walker = (
                np.array([self._slot], np.int32),
                Silhouette(STANDARD.height, STANDARD.radius, False),
            )
            found = world._stealth.lookout().scan(world._senses.scene, slots, feet, walker)
            rates[found["point"]] = found["rate"]
        return rates * (max(self._profile.awareness.jumpiness, 1e-9) if self.jumpy else 1.0)

    @property
    def belief(self) -> Belief | None:
        """A copy of its map of where its lost target could be, or None if it has none now."""
        return self._world._stealth.searches.belief_of(self._enemy)

    def search_spot(self) -> Point | None:
        """Choose where it would uncover the most of its `belief`, and claim that from its group.

        Walk there and ask again every second or two. It is None without ``search.belief``, with
        nothing in memory, while it sees its target, and if it can reach nothing worth a look.
        """
        self._need_alive()
        spot = self._world._stealth.searches.spot_for(self._enemy)
        return spot and self._world._frame.point_out(*spot)

    def shout(self, radius: float | None = None) -> None:
        """Make a sound that tells the team-mates who hear it of `last_known`, or else of itself.

        It carries as any noise does: by default for ``group.shout``, or 20 m if that is 0.
        """
        self._need_alive()
        usual = self._profile.group.shout or _USUAL_SHOUT
        radius = usual if radius is None else self._length(radius, "radius")
        place = (self._focus() or self._place())[:3]
        self._world._stealth.teamwork.shout(self._enemy, radius, self.target, place)

    def surround(self, *, within: float | None = None) -> None:
        """Run for its place in a ring round its target, with a gap of ``within``.

        Places are shared evenly among those with ``group.surround`` who see the target. They
        shift, so give the order again a few times a second. Until the target is near, in sight
        and fairly still, this is `pursue`.
        """
        world, target, trace = self._world, self.target, self._focus()
        radius, here = self._apart(target, within), self._place()
        fast = _STANDS_ITS_GROUND * self._profile.movement.run_speed
        if (
            target is None
            or not self.sees()
            or math.hypot(*trace[3:5]) > fast
            or math.dist(here, trace[:3]) > radius + JOINS_WITHIN
        ):
            self.pursue(within=within)
            return
        place = world._stealth.rings.next_step(self._enemy, target, trace[:3], radius)
        if math.dist(place, here) > _IN_PLACE:
            self.go_to(world._frame.point_out(*place), run=True)
        else:
            self.stop()
        self.face(world._frame.point_out(*trace[:3]))

    @property
    def _enemy(self) -> Enemy:
        return cast("Enemy", self)

    def _inkling(self, target: Body | None) -> tuple[float, int]:
        if target is not None and not body_of(self._world, target, "target")._alive:
            return 0.0, 0
        noticing = self._world._senses.noticing
        if not (noticing and self._alive and self._profile.awareness.gradual):
            known = self.target is not None if target is None else self._row_of(target) is not None
            return (1.0, 2) if self.sees(target) else (0.5, 1) if known else (0.0, 0)
        best = (1.0, 2) if self.sees(target) else (0.0, 0)
        for level, _, who, stage, _ in noticing.inklings[self._slot].tolist():
            if level and (target is None or who == target._slot):
                best = (max(best[0], level), max(best[1], stage))
        return best
