"""The handle by which games and brains know an enemy."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lurker._checks import number, text
from lurker._errors import BadValueError
from lurker.brains import Node
from lurker.brains._brain import debugger
from lurker.geometry._frame import Inner, Point, PointLike
from lurker.navigation._path import Path
from lurker.simulation.api._answers import (
    Belief,
    Explanation,
    Memory,
    belief_from,
    explanation,
    memory_from,
)
from lurker.simulation.api._body import Body, body_in, body_in_play, body_or_none
from lurker.simulation.api._fixtures import Link
from lurker.simulation.api._handle import recorded, recorded_setter
from lurker.simulation.api._light import Light
from lurker.simulation.api._platforms import Controls
from lurker.simulation.api._pool import Pool
from lurker.simulation.core._chance import Chance
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.core._route import Place, RouteLike, checked_point, checked_route
from lurker.simulation.profiles._profile import Profile, as_profile
from lurker.simulation.registry import required
from lurker.simulation.systems.animation._system import Activity
from lurker.simulation.systems.awareness._system import STAGES, Alertness
from lurker.simulation.systems.movement._mover import Mover
from lurker.simulation.systems.movement._system import MoveStatus
from lurker.simulation.systems.tactics._claims import Claim
from lurker.simulation.systems.tactics._cover import Cover, Wish

_COVER_WITHIN, _COVER_BEYOND = 15.0, 2.0  # metres of walking, and metres from the threat
_AT_HOME = 0.5  # metres between a returning enemy and the one that it came from


class Enemy(Body):
    """One life of one enemy, made by ``world.spawn`` or released from a pool.

    Points, vectors and lengths are in the game's own units.
    """

    __slots__ = ()
    _state: EnemyState

    # What it is.

    @property
    def profile(self) -> Profile:
        """Its settings. Setting another takes effect at once; memory and wounds are kept."""
        return self._state.profile

    @profile.setter
    @recorded_setter
    def profile(self, profile: Profile | str) -> None:
        self._state.need_alive()
        self._core.roster.change_profile(self._state, as_profile(profile))

    @property
    def team(self) -> str:
        """The name of its team. Setting it gives it a copy of its profile with that team."""
        return self._state.team

    @team.setter
    @recorded_setter
    def team(self, name: str) -> None:
        self.profile = self.profile.replace(team=name)

    @property
    def leader(self) -> Body | None:
        """Whom it keeps company with, or None. At first it is ``target=``, if that is a friend."""
        leader = self._systems.squads.leader_of(self._state)
        return leader.handle if leader else None

    @leader.setter
    @recorded_setter
    def leader(self, body: Body | None) -> None:
        self._state.need_alive()
        if body is self:
            raise BadValueError("An enemy cannot be its own leader.")
        leader = None if body is None else body_in_play(self._core, body, "leader")
        self._systems.squads.set_leader(self._state, leader)

    @property
    def blackboard(self) -> dict[str, Any]:
        """Its own notes. They are saved, so keep to JSON-like values, points and handles."""
        return self._state.blackboard

    @property
    def group(self) -> str | None:
        """The name of the group that it works with, or None. It can be set."""
        return self._state.group

    @group.setter
    @recorded_setter
    def group(self, name: str | None) -> None:
        self._state.need_alive()
        self._state.group = None if name is None else text(name, "group")
        self._systems.tactics.regroup()

    @property
    def group_blackboard(self) -> dict[str, Any]:
        """The notes that its group shares. With no group, these are its own."""
        group = self._state.group
        return self._state.blackboard if group is None else self._world.blackboard(group)

    @property
    def random(self) -> Chance:
        """Its own random stream, from the world's seed."""
        return self._state.random

    @property
    def route(self) -> tuple[Point, ...]:
        """Its waypoints. It can be set to anything that ``spawn`` takes as a route."""
        return self._state.route.points

    @route.setter
    @recorded_setter
    def route(self, route: RouteLike | None) -> None:
        self._state.need_alive()
        self._state.route = checked_route(self._core.frame, route)
        if self._core.schedule.thinker is not self._state:
            self._systems.thinking.halt(self._state)

    @property
    def route_graph(self) -> tuple[tuple[int, ...], ...]:
        """If its route is a graph: for each waypoint, the indices of its neighbours. Else empty."""
        return self._state.route.neighbours

    @property
    def home(self) -> Point:
        """Where it spawned, unless set otherwise. For a pool's member, where the pool is now."""
        pool = self._systems.pools.pool_of(self._state)
        return self._state.home if pool is None else self._core.frame.point_out(*pool.place())

    @home.setter
    @recorded_setter
    def home(self, place: Place) -> None:
        self._state.need_alive()
        self._state.home = checked_point(self._core.frame, place, "home")

    @property
    def pool(self) -> Pool | None:
        """The pool that it came from and goes back to, or None."""
        pool = self._systems.pools.pool_of(self._state)
        return pool.handle if pool else None

    # Its brain.

    @property
    def state(self) -> str:
        """The name of its brain's present state: ``idle`` if it has none, or ``dead``."""
        return self._state.state

    @property
    def brain_enabled(self) -> bool:
        """Set it False to halt its brain, as for a cutscene. It still senses, and obeys orders."""
        return self._systems.thinking.head(self._state).enabled

    @brain_enabled.setter
    @recorded_setter
    def brain_enabled(self, enabled: bool) -> None:
        self._state.need_alive()
        if not enabled:
            self._systems.combat.interrupt(self._state)
        self._systems.thinking.enable(self._state, bool(enabled))

    def brain_text(self) -> str:
        """Its brain's outline, with the running branch marked."""
        head = self._systems.thinking.head(self._state)
        return "(no brain)" if head.brain is None else head.brain.text(head.instance)

    def break_at(self, node: str | Node, call: Callable[[Enemy], object] | None = debugger) -> None:
        """Break into the debugger each time that this enemy is about to enter a node of its brain.

        Args:
            node: A state's or a node's name, its line in `brain_text`, or the node itself.
            call: Called with the enemy, in place of ``breakpoint()``. None clears the breakpoint.
        """
        self._state.need_alive()
        chosen = node if isinstance(node, Node) else text(node, "node")
        self._systems.thinking.break_at(self._state, chosen, call)

    @recorded
    def send(self, event: str) -> None:
        """Give its brain one of the game's own events, by name. It arrives in the next think."""
        self._state.need_alive()
        self._systems.thinking.post(self._state, text(event, "event"))

    def explain(self, target: Body | None = None) -> Explanation:
        """Why it does or does not see a body, and why it is in its state. Print it, or read it.

        With no argument it is about its own `target`, or else the nearest of the world's targets.
        """
        return explanation(self, target)

    # Its pose.

    @property
    def position(self) -> Point:
        """Where its feet are, between ticks so that it moves smoothly at any frame rate.

        A game with its own physics sets it each frame. The enemy keeps its order, and stays on
        its mesh. A corpse can be moved too.
        """
        return self._core.frame.point_out(*self._state.shown())

    @position.setter
    @recorded_setter
    def position(self, point: PointLike) -> None:
        self._state.need_in_play()
        self._mover().place(self._state, self._core.frame.point_in(point, "position"))

    @property
    def eye(self) -> Point:
        """Where it looks from."""
        return self._core.frame.point_out(*self._state.eye())

    @property
    def desired_velocity(self) -> Point:
        """The velocity that it wants, avoidance included, for a game's own physics to apply."""
        poses = self._core.space.poses
        wanted = self._state.vector(poses.want_x, poses.want_y, poses.want_z)
        return self._core.frame.vector_out(*wanted)

    @property
    def facing(self) -> Point:
        """A unit vector along the ground. Setting it turns the enemy at once; see also `face`."""
        return self._core.frame.direction_out(*self._state.heading(), 0.0)

    @facing.setter
    @recorded_setter
    def facing(self, direction: PointLike) -> None:
        self._state.need_alive()
        self._systems.movement.set_heading(self._state, *self._core.space.heading_in(direction))

    @property
    def gaze(self) -> Point:
        """The unit vector that its sight follows: `facing`, but for what `look_at` turns."""
        level = self._systems.perception.gaze(self._state)
        pitched = self._systems.gaze.pitched(self._state, *level) or (*level, 0.0)
        return self._core.frame.direction_out(*pitched)

    @property
    def stance(self) -> Literal["stand", "crouch"]:
        """Set it to ``"crouch"`` to lower its body and its eye, to ``body.crouch_height``."""
        return "crouch" if self._systems.gaze.crouching(self._state) else "stand"

    @stance.setter
    @recorded_setter
    def stance(self, stance: Literal["stand", "crouch"]) -> None:
        self._state.need_alive()
        if not isinstance(stance, str) or stance not in ("stand", "crouch"):
            raise BadValueError(f"stance must be 'stand' or 'crouch', not {stance!r}.")
        self._systems.gaze.crouch(self._state, stance == "crouch")

    @property
    def speed_factor(self) -> float:
        """Multiplies the speed of every order, as for a slowing spell. It starts at 1."""
        return self._systems.movement.speed_factor(self._state)

    @speed_factor.setter
    @recorded_setter
    def speed_factor(self, factor: float) -> None:
        self._state.need_alive()
        factor = number(factor, "speed_factor", least=0, most=100)
        self._systems.movement.set_speed_factor(self._state, factor)

    @recorded
    def warp(self, p: PointLike) -> None:
        """Put it at once on the floor nearest a point. It keeps any order but a dash."""
        self._state.need_in_play()
        mover, name = self._mover(), "The warp's point"
        place = mover.snap(self._state.archetype, self._core.frame.point_in(p, name), name)
        self._systems.dash.cut_short(self._state)
        self._systems.movement.warp(self._state, place)

    @recorded
    def push(self, velocity: PointLike) -> None:
        """Knock it back with a velocity that dies away. Walls stop it. A corpse slides too."""
        self._state.need_in_play()
        push = self._core.frame.vector_in(velocity, "velocity")
        self._systems.dash.push(self._state, push)

    @recorded
    def launch(self, velocity: PointLike) -> None:
        """Throw it into the air. It does not steer until it has ``Landed``."""
        self._state.need_in_play()
        self._mover().launch(self._state, self._core.frame.vector_in(velocity, "velocity"))

    @property
    def airborne(self) -> bool:
        """Whether it is jumping, falling or flying."""
        return self._state.in_play and self._mover().airborne(self._state)

    @property
    def controls(self) -> Controls:
        """In a side view, what to press for it. The game then sets `position` in every frame."""
        self._core.space.need_side_view("enemy.controls", "Use desired_velocity.")
        return Controls(*self._systems.side_view.controls(self._state))

    @property
    def surface_ends(self) -> tuple[Point, Point] | None:
        """In a side view, how far left and right it can walk. None for one that flies."""
        self._core.space.need_side_view("enemy.surface_ends")
        ends, out = self._systems.side_view.ends(self._state), self._core.frame.point_out
        return ends and (out(*ends[0]), out(*ends[1]))

    # Animation. These are for drawing: they are not saved, so a brain should not decide by them.

    @property
    def activity(self) -> Activity:
        """What to show it doing, such as ``walk`` or ``wind_up``. It does not flicker."""
        return required(self._systems.animation).activity(self._state)

    def direction(self, count: int = 4) -> int:
        """The row of a sprite sheet with 4 or 8 directions. It does not flicker.

        Row 0 faces +x, and rows count towards +y, or towards +z where y is up.
        """
        if not (isinstance(count, int | np.integer) and count in (4, 8)):
            raise BadValueError(f"count must be 4 or 8, not {count!r}.")
        return required(self._systems.animation).direction(self._state, int(count))

    @property
    def user_data(self) -> Any:
        """The game's own slot, as for a sprite. It starts as None, and is never saved."""
        return self._state.user_data

    @user_data.setter
    def user_data(self, value: Any) -> None:
        self._state.user_data = value

    # Orders. One from the game halts the brain, which starts afresh when a go_to ends, or on stop.

    @recorded
    def go_to(
        self,
        p: PointLike,
        *,
        run: bool = False,
        speed: float | None = None,
        within: float = 0.0,
        brake: bool = True,
    ) -> None:
        """Walk or run to a point, or to ``within`` of it. ``Arrived`` fires once on getting there.

        ``speed``, in the game's units a second, overrides the profile's. With ``brake`` false, a
        walker arrives at full speed, and so flows on into an order that is given then.
        """
        goal = self._core.frame.point_in(p, "The point to go to")
        speed, within = self._speed(run, speed), self._core.space.length_in(within, "within")
        self._systems.orders.go_to(self._state, goal, speed, within, bool(brake))

    @recorded
    def follow(
        self,
        target: Body,
        *,
        run: bool = True,
        speed: float | None = None,
        within: float | None = None,
    ) -> None:
        """Keep to a target or an enemy, with a gap of ``within``, until the next order.

        From a brain, following a body that the enemy hunts goes by its memory, as `pursue` does.
        """
        leader = body_in_play(self._core, target, "What to follow")
        if target is self:
            raise BadValueError("An enemy cannot follow itself.")
        self._systems.orders.follow(self._state, leader, self._speed(run, speed), self._gap(within))

    @recorded
    def pursue(
        self, *, run: bool = True, speed: float | None = None, within: float | None = None
    ) -> None:
        """Head for `last_known`, turning to each newer one, until the next order.

        ``within`` is the gap to leave. With nothing in memory, the enemy stops.
        """
        self._systems.orders.pursue(self._state, self._speed(run, speed), self._gap(within))

    @recorded
    def surround(self, *, within: float | None = None) -> None:
        """Run for its place in a ring round its target, with a gap of ``within``.

        Places are shared evenly among those with ``group.surround`` who see the target. They
        shift, so give the order again a few times a second. Until the target is near, in sight
        and fairly still, this is `pursue`.
        """
        self._systems.orders.surround(self._state, self._gap(within))

    @recorded
    def go_home(self, *, run: bool = False, speed: float | None = None) -> None:
        """Go to `home`, following it if it is an enemy on the move."""
        pool = self._systems.pools.pool_of(self._state)
        near = _AT_HOME * self._core.frame.units_per_metre
        if pool and pool.carrier:
            self.follow(pool.carrier.handle, run=run, speed=speed, within=near)
        else:
            self.go_to(self.home, run=run, speed=speed, within=near if pool else 0.0)

    @recorded
    def stop(self) -> None:
        """Drop the present order. From the game, this also hands control back to the brain."""
        self._systems.orders.stop(self._state)

    @recorded
    def face(self, p: PointLike) -> None:
        """Turn towards a point, at its turning speed, whenever it is not walking."""
        self._systems.orders.face(self._state, self._core.frame.point_in(p, "p"))

    @recorded
    def look_at(self, subject: Body | PointLike | None) -> None:
        """Keep its eyes on a body or a point as it moves, so that it strafes and backs away.

        For a body that it hunts, it goes by memory. None lets go, as does the end of the action
        that asked. From the game, it does not halt the brain.
        """
        if subject is self:
            raise BadValueError("An enemy cannot look at itself.")
        at: BodyState | Inner | None = None
        if isinstance(subject, Body):
            at = body_in_play(self._core, subject, "What to look at")
        elif subject is not None:
            at = self._core.frame.point_in(subject, "The point to look at")
        self._need_alive_or_thinking()
        if self._state.alive:
            self._systems.gaze.look_at(self._state, at)

    @recorded
    def dash(self, direction: PointLike, *, speed: float, distance: float) -> None:
        """Go dead straight, with no avoidance, for a distance or until ``Bumped``.

        `move_status` then becomes ``"arrived"`` or ``"blocked"``.
        """
        frame, dashes = self._core.frame, required(self._systems.dash)
        if not (heading := dashes.heading(self._state, frame.vector_in(direction, "direction"))):
            raise BadValueError(
                f"direction must point along the ground, and {direction!r} does not."
            )
        speed = number(speed, "speed", above=0) / frame.units_per_metre
        distance = self._core.space.length_in(distance, "distance")
        if self._systems.orders.take_control(self._state):
            dashes.start(self._state, heading, speed, distance)

    @recorded
    def spin(self, degrees_a_second: float) -> None:
        """Stop, and turn on the spot until the next order. A negative rate turns the other way."""
        rate = math.radians(number(degrees_a_second, "degrees_a_second"))
        self._systems.orders.spin(self._state, rate)

    @property
    def move_status(self) -> MoveStatus:
        """How its present order stands."""
        return self._systems.movement.status(self._state)

    @property
    def destination(self) -> Point | None:
        """The goal of its present order, or None."""
        goal = self._systems.movement.goal(self._state)
        return goal and self._core.frame.point_out(*goal)

    @property
    def path(self) -> Path | None:
        """The rest of its way, from where it stands, or None if it has no order."""
        goal = self._systems.movement.goal(self._state)
        return None if goal is None else self._mover().path(self._state, goal)

    @property
    def link(self) -> Link | None:
        """The jump, drop or ladder that it is on, or None."""
        travel = self._systems.movement.travels.get(self._state)
        return travel.link.handle if travel and travel.link else None

    @property
    def remaining_distance(self) -> float:
        """The length of the rest of its way."""
        return self._systems.movement.remaining(self._state) * self._core.frame.units_per_metre

    def can_reach(self, p: PointLike, *, exactly: bool = False) -> bool:
        """Whether `go_to` a point would arrive.

        A point against a wall or in a corner counts, unless it must stand there ``exactly``.
        """
        mover, place = self._mover(), self._core.frame.point_in(p, "p")
        if exactly and not mover.fits(self._state, place):
            return False
        return mover.can_reach(self._state, place)

    @recorded
    def random_point(
        self, most: float, *, least: float = 0.0, around: PointLike | None = None
    ) -> Point | None:
        """A random point that it can walk to, from ``least`` to ``most`` away, or None.

        Distances are from the enemy, or from ``around``.
        """
        space = self._core.space
        far, near = space.length_in(most, "most"), space.length_in(least, "least")
        if near > far:
            raise BadValueError(f"least ({least:g}) must not be more than most ({most:g}).")
        centre = None if around is None else space.frame.point_in(around, "around")
        found = self._mover().wander_point(self._state, centre, near, far)
        return found and space.frame.point_out(*found)

    # Sight and memory.

    @property
    def target(self) -> Body | None:
        """Who it is after: the nearest in sight, or else the one most lately known of.

        A brain that plays fair goes by `last_known`, not by this body's own position.
        """
        target = self._systems.perception.memories.target(self._state)
        return target.handle if target else None

    @property
    def last_known(self) -> Point | None:
        """Where it last saw, heard or was told of what it is after, or None."""
        place = self._systems.perception.memories.last_known(self._state)
        return place and self._core.frame.point_out(*place)

    @property
    def memory(self) -> Memory | None:
        """`last_known`, with its time and its source."""
        record = self._systems.perception.memories.recall(self._state)
        return None if record is None else memory_from(self._core, record)

    def memory_of(self, target: Body) -> Memory | None:
        """What it last knew of one body, whether or not it is after that one now."""
        other = body_in(self._core, target, "target")
        record = self._systems.perception.memories.recall(self._state, other)
        return None if record is None else memory_from(self._core, record)

    @recorded
    def forget(self) -> None:
        """Drop everything in memory but what it sees now."""
        self._state.need_alive()
        self._systems.perception.forget_unseen(self._state)

    def sees(self, target: Body | None = None) -> bool:
        """Whether its last scan found that body. With no argument: whether it found any."""
        if target is None:
            return self._systems.perception.memories.seeing(self._state)
        return self._systems.perception.sees(self._state, body_in(self._core, target, "target"))

    @property
    def visible(self) -> list[Body]:
        """The bodies that its last scan found: the nearest 8 at most."""
        return [each.handle for each in self._systems.perception.memories.visible(self._state)]

    def is_near(self, target: Body | None = None, *, within: float | None = None) -> bool:
        """Sight's first test alone: whether a body is within range, walls and facing aside.

        With no target, any that it hunts will do. ``within`` replaces its sight range.
        """
        reach = self._gap(within)
        reach = self._state.archetype.sight_range if reach is None else reach
        other = body_or_none(self._core, target, "target")
        return self._systems.perception.is_near(self._state, other, reach)

    @property
    def sight_range(self) -> float:
        """How far it sees, in the game's units."""
        return self._state.archetype.sight_range * self._core.frame.units_per_metre

    @property
    def sight_angle(self) -> float:
        """The full width of its view now, in degrees. It may widen while it sees a target."""
        return self._systems.perception.sight_angle(self._state)

    def view_polygon(self, *, height: float | None = None) -> NDArray[np.float64]:
        """Its cone of view, cut exactly by obstacles, as a triangle fan that starts at its eye.

        In 3D this is the cut at ``height`` above its feet: by default, that of its eye.
        """
        frame, eye = self._core.frame, self._state.eye()
        if height is not None:
            x, y, z = self._state.shown()
            eye = (x, y, z + number(height, "height") / frame.units_per_metre)
        return frame.points_out(self._systems.perception.view_outline(self._state, eye))

    # Stealth and teamwork.

    def awareness(self, target: Body | None = None) -> float:
        """How aware it is of a body, from 0 to 1, for a meter. With none: the most for any.

        Without ``awareness.gradual`` this is 1 while it sees the body, and 0.5 while it only
        remembers it.
        """
        return self._awareness(target)[0]

    def alertness(self, target: Body | None = None) -> Alertness:
        """The stage of its `awareness`: ``"unaware"``, ``"suspicious"`` or ``"alert"``."""
        return STAGES[self._awareness(target)[1]]

    @property
    def jumpy(self) -> bool:
        """Whether a recent scare makes it quicker to notice."""
        return bool(self._systems.awareness.jumpy(self._state))

    @property
    def searchlight(self) -> Light | None:
        """The light that its profile gives it, or None."""
        light = self._systems.lighting.searchlight_of(self._state)
        return light.handle if light else None

    def notice_rates(self, points: Iterable[PointLike]) -> NDArray[np.float64]:
        """For each point, the awareness a second that a walker with its feet there would cause.

        It is 0 where the walker could not be seen, and infinite where it would be noticed at once.
        Targets' torches are left out. Use it for heat maps, and for bots that sneak.
        """
        feet = self._core.frame.points_in(points, "points")
        return required(self._systems.awareness).notice_rates(self._state, feet)

    @property
    def belief(self) -> Belief | None:
        """A copy of its map of where its lost target could be, or None if it has none now."""
        copy = self._systems.search.belief_of(self._state)
        return None if copy is None else belief_from(self._core, copy)

    @recorded
    def search_spot(self) -> Point | None:
        """Choose where it would uncover the most of its `belief`, and claim that from its group.

        Walk there and ask again every second or two. It is None without ``search.belief``, with
        nothing in memory, while it sees its target, and if it can reach nothing worth a look.
        """
        self._state.need_alive()
        spot = self._systems.search.spot_for(self._state)
        return spot and self._core.frame.point_out(*spot)

    @recorded
    def shout(self, radius: float | None = None) -> None:
        """Make a sound that tells the team-mates who hear it of `last_known`, or else of itself.

        It carries as any noise does: by default for ``group.shout``, or 20 m if that is 0.
        """
        self._state.need_alive()
        reach = None if radius is None else self._core.space.length_in(radius, "radius")
        self._systems.squads.shout(self._state, reach)

    @recorded
    def report(self) -> None:
        """Tell its team's pools and their members where it last knew its target to be."""
        self._state.need_alive()
        self._systems.pools.report(self._state)

    # Tactics.

    @recorded
    def find_cover(
        self,
        threat: Body | PointLike | None = None,
        *,
        within: float | None = None,
        least: float | None = None,
        most: float | None = None,
        must_peek: bool = True,
    ) -> Cover | None:
        """Choose and `claim` a place that stops a threat's shots, or give None. It does not move.

        It keeps the cover that it holds for as long as that serves, so ask again twice a second.

        Args:
            threat: A point, or a body as it remembers that. By default, `last_known`.
            within: The longest walk there, by default 15 m. The walk never runs past the threat.
            least: The least distance from the threat, by default 2 m.
            most: The greatest.
            must_peek: If false, a place that it cannot shoot back from will do.
        """
        self._need_alive_or_thinking()
        space = self._core.space
        subject: BodyState | Inner | None = None
        if isinstance(threat, Body):
            subject = body_in(self._core, threat, "threat")
        elif threat is not None:
            subject = space.place_in(threat, "threat")
        wish = Wish(
            _COVER_WITHIN if within is None else space.length_in(within, "within"),
            _COVER_BEYOND if least is None else space.length_in(least, "least"),
            math.inf if most is None else space.length_in(most, "most"),
            bool(must_peek),
        )
        return self._systems.tactics.find_cover(self._state, subject, wish)

    @property
    def cover(self) -> Cover | None:
        """The cover that it has claimed, or None."""
        return self._systems.tactics.cover_of(self._state)

    @recorded
    def claim(self, p: PointLike | None) -> None:
        """Hold a place, so that others' queries and searches for cover keep clear of it.

        It holds one at a time. None lets go, as do death and the end of the action that claimed.
        """
        self._need_alive_or_thinking()
        claim = None if p is None else Claim(self._core.space.place_in(p, "p"))
        self._systems.tactics.claim(self._state, claim)

    @property
    def claimed(self) -> Point | None:
        """The place that it holds, or None."""
        place = self._systems.tactics.claimed(self._state)
        return place and self._core.frame.point_out(*place)

    @property
    def squad(self) -> list[Enemy]:
        """The living of its `group` and team, oldest first. With no group, it alone."""
        return [each.handle for each in self._systems.tactics.squad(self._state) or ()]

    @recorded
    def tell_squad(self) -> None:
        """Report `last_known`, silently and at any distance, to those whose news is older."""
        self._state.need_alive()
        self._systems.tactics.tell_squad(self._state)

    @recorded
    def bark(self, line: str) -> None:
        """Fire ``Barked``, for the game to play a line."""
        self._state.need_alive()
        self._systems.tactics.bark(self._state, text(line, "line"))

    # Combat.

    @property
    def health(self) -> float:
        """From 0 to the profile's ``body.max_health``. Set it to heal; 0 kills."""
        return self._state.health

    @health.setter
    @recorded_setter
    def health(self, health: float) -> None:
        self._state.need_alive()
        self._state.health = min(max(number(health, "health"), 0.0), self.max_health)
        if not self._state.health:
            self._systems.combat.kill(self._state, None)

    @property
    def max_health(self) -> float:
        """The health that it spawned with."""
        return self._state.profile.body.max_health

    @recorded
    def damage(self, amount: float, *, by: Body | None = None) -> None:
        """Hurt it, which alerts it and fires ``Hit``, and ``Died`` if its health runs out."""
        self._state.need_in_play()
        amount, attacker = number(amount, "amount", least=0), body_or_none(self._core, by, "by")
        self._systems.combat.hurt(self._state, amount, attacker)

    @recorded
    def stun(self, seconds: float) -> None:
        """Keep it from moving, thinking and striking for a time. A wind-up is lost."""
        self._state.need_in_play()
        self._systems.combat.stun(self._state, number(seconds, "seconds", least=0, most=1e6))

    @property
    def stunned(self) -> bool:
        """Whether it is stunned."""
        return self._state.stunned()

    @property
    def in_reach(self) -> bool:
        """Whether it sees its target within its longest reach with a clear line, or touches it."""
        state, watchers = self._state, self._systems.perception.memories.watchers
        return state.alive and bool(watchers.in_reach[state.slot])

    @property
    def attacking(self) -> bool:
        """Whether it is making an attack: winding up, or in the middle of a burst or a charge."""
        return bool(self._systems.combat.attacking(self._state))

    @property
    def attack_ready(self) -> bool:
        """Whether it could start any attack: not attacking, cooling down, reloading or stunned."""
        return bool(self._systems.combat.ready(self._state))

    @property
    def recovering(self) -> bool:
        """Whether it stands spent, in an attack's ``recovery``."""
        return bool(self._systems.combat.recovering(self._state))

    @property
    def attack_name(self) -> str | None:
        """The name of the attack that it is making, or None."""
        return self._systems.combat.current(self._state)

    @property
    def attack_progress(self) -> float:
        """From 0 to 1 through a wind-up, and again through a recovery. Otherwise 0."""
        return self._systems.combat.progress(self._state) or 0.0

    @property
    def next_attack(self) -> str | None:
        """The named attack to take up position for: the soonest ready, then the best in range."""
        return self._systems.combat.next_attack(self._state)

    @recorded
    def attack(self, target: Body | None = None, *, name: str | None = None) -> bool:
        """Start winding up against a body, by default its `target`, and say whether it could.

        With no ``name``, it picks by weight among the attacks that are ready, in range and have a
        clear line. With ``group.attackers`` it must also be its turn, which it queues for by
        asking again.
        """
        self._state.need_alive()
        self._systems.combat.chosen(self._state, name)
        victim = self._victim(target)
        return victim is not None and bool(self._systems.combat.begin(self._state, victim, name))

    def can_attack(self, target: Body | None = None, *, name: str | None = None) -> bool:
        """Whether `attack` would start now. `explain` says why not."""
        return bool(self._systems.combat.can_begin(self._state, self._victim(target), name))

    def rounds(self, name: str | None = None) -> int | None:
        """What is left in an attack's magazine, or in its emptiest. None if there is none."""
        return self._systems.combat.rounds(self._state, name)

    @recorded
    def reload(self, name: str | None = None) -> bool:
        """Refill an attack's magazine, or all of them, and say whether any needed it."""
        self._state.need_alive()
        return bool(self._systems.combat.reload(self._state, name))

    def _need_alive_or_thinking(self) -> None:
        """Its own halt hooks still run as it dies, and may let go of things."""
        if self._core.schedule.thinker is not self._state:
            self._state.need_alive()

    def _victim(self, target: Body | None) -> BodyState | None:
        if isinstance(target, str):
            raise BadValueError(f"target must be a body. For an attack, give name={target!r}.")
        return body_or_none(self._core, self.target if target is None else target, "target")

    def _mover(self) -> Mover:
        return self._systems.movement.mover_of(self._state)

    def _speed(self, run: bool, speed: float | None) -> float:
        if speed is not None:
            return self._core.space.length_in(speed, "speed")
        movement = self._state.profile.movement
        return movement.run_speed if run else movement.walk_speed

    def _gap(self, within: float | None) -> float | None:
        return None if within is None else self._core.space.length_in(within, "within")

    def _awareness(self, target: Body | None) -> tuple[float, int]:
        systems, other = self._systems, body_or_none(self._core, target, "target")
        gradual = systems.awareness.gradual(self._state, other)
        return gradual or systems.perception.awareness(self._state, other)
