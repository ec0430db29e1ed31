"""How wings work: accelerating, knockback, and moving among walls without ever crossing one."""

from __future__ import annotations

from lurker._jit import helper, inline
from lurker.geometry._layers import DOOR
from lurker.geometry._space import add, apart, capped, dot3, moved, mul, norm, sub, unit
from lurker.geometry._sweeps import Solids, nearest_surface
from lurker.geometry._vectors import Vec3
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.flight._fitting import Hull, glide, without_prisms
from lurker.navigation.flight._state import FLYING_SKIN, Flier, centre_of, drive_of, hull_of

_KICK_SECONDS = 0.25  # Knockback carries a body as far as its velocity would in this time.
_KICK_SPENT = 0.05  # metres a second
_LOOK_OUT = 1.5  # metres round a flier that are searched for walls
_EJECTION = 8.0  # metres a second at which a door or an obstacle pushes a flier out
_TIGHTEST = 0.05  # metres of radius of a turn


@inline
def accelerate(flier: Flier, want: Vec3, most: float, room: float, seconds: float) -> Vec3:
    """Its velocity after a tick in which it changes by ``most``, with ``room`` metres to turn in.

    Near a point of its route it grips harder, so that it never swings past and circles back.
    """
    drive = drive_of(flier)
    if apart(want, drive) <= most:
        return want
    if room <= 0.0:
        return add(drive, capped(sub(want, drive), most))
    way, speed = unit(want), norm(want)
    along = dot3(drive, way)
    skid = moved(drive, way, -along)
    grip = max(most, dot3(drive, drive) * seconds / max(0.5 * room, _TIGHTEST))
    skid = sub(skid, capped(skid, grip))
    turned = moved(skid, way, along + min(max(speed - along, -most), most))
    return capped(turned, max(speed, norm(drive)))


@inline
def spend_kick(flier: Flier, seconds: float) -> Vec3:
    """This tick's share of a knockback."""
    kick = Vec3(flier.kick_x, flier.kick_y, flier.kick_z)
    left = max(1.0 - seconds / _KICK_SECONDS, 0.0) if norm(kick) > _KICK_SPENT else 0.0
    flier.kick_x, flier.kick_y, flier.kick_z = mul(kick, left)
    return mul(kick, seconds)


@helper
def _feel_way(solids: Solids, agent: Agent, flier: Flier, step: Vec3, seconds: float) -> Vec3:
    """Find the empty space round a body, and turn its step along any wall or out of any prism."""
    at, hull = centre_of(agent), Hull(hull_of(agent, flier, FLYING_SKIN).ball, flier.mask | DOOR)
    least = min(hull.ball)
    near = nearest_surface(solids, at, hull.ball, 1.0 + _LOOK_OUT / least, hull.mask)
    flier.free_x, flier.free_y, flier.free_z = at
    flier.free = max(near.sizes - 1.0, 0.0) * least
    if near.sizes < 1.0:
        out = mul(near.away, (1.001 - near.sizes) / max(abs(near.sizes), 1e-9))
        out = capped(out, _EJECTION * seconds)
        if near.sizes <= 0.0:
            return sub(glide(without_prisms(solids), hull, at, out), at)
        step = add(step, out)
    return step if norm(step) < flier.free else sub(glide(solids, hull, at, step), at)


@inline
def take_step(solids: Solids, agent: Agent, flier: Flier, step: Vec3, seconds: float) -> Vec3:
    """Move a body in one straight line that is clear. Returns how far it went."""
    free = Vec3(flier.free_x, flier.free_y, flier.free_z)
    if apart(add(centre_of(agent), step), free) >= flier.free:
        step = _feel_way(solids, agent, flier, step, seconds)
    agent.x, agent.y, agent.z = agent.x + step.x, agent.y + step.y, agent.z + step.z
    return step
