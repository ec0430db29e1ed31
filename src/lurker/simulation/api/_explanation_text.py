"""How an explanation prints."""

from __future__ import annotations

from typing import Any

from lurker.geometry._frame import point_text

_KNOWN_BY = {
    "sight": "last seen",
    "glimpse": "glimpsed",
    "noise": "last heard",
    "report": "reported",
    "hurt": "struck from",
    "body": "a body found",
    "relentless": "tracked",
    "touch": "touched",
}


def explanation_text(it: Any) -> str:
    """An `Explanation` as a few lines. Naming its class here would make an import cycle."""
    verdict = "sees" if it.seen else "does not see"
    lines = [f"{_name(it.enemy)} {verdict} {_name(it.target)}", _sight(it)]
    if it.exposure:
        lines.append(_awareness(it, it.exposure))
    lines += [_knowledge(it), *_attacks(it), _doing(it), *it.plans, *it.tactics]
    lines += filter(None, (it.flight, it.director))
    return "\n".join(lines)


def _sight(it: Any) -> str:
    if not it.hunted:
        for body in (it.enemy, it.target):
            if not body.alive:
                return f"{_name(body)} {'is dead' if body.in_play else 'has left the world'}"
        return f"it does not hunt the team {it.target.team!r}"
    metre = it.enemy.world.level.units_per_metre
    lit = "" if it.light is None else f", {it.light:.0%} lit"
    reach = f"{it.distance / metre:.1f} of {round(it.range / metre, 1):g} m{lit}"
    turn = f"{it.angle:.0f}° of {it.half_angle:.0f}°"
    parts = [
        f"{'in' if it.in_range else 'out of'} range ({reach})",
        f"{'in' if it.in_view else 'out of'} view ({turn})",
    ]
    if not it.in_height:
        parts.append("too far above or below")
    if it.blocked_at is not None:
        parts.append(f"blocked by the {it.blocked_by} at {point_text(it.blocked_at)}")
    else:
        parts.append("concealed by a hiding place" if it.concealed else "nothing in the way")
    return ", ".join(parts)


def _awareness(it: Any, by: Any) -> str:
    line = f"{it.alertness}, awareness {it.awareness:.0%}"
    if not it.visible or it.seen:
        return line
    names = ("angle", "light", "stance", "speed", "shown", "nerves")
    factors = [
        f"{name} ×{size:.2f}" for name in names if abs((size := getattr(by, name)) - 1) > 0.005
    ]
    causes = ", ".join([f"{by.distance:.0%} by distance", *factors])
    return f"{line}, rising {by.rate:.0%} a second ({causes})"


def _knowledge(it: Any) -> str:
    line = "not heard" if it.heard is None else f"heard {it.heard:.1f} s ago"
    if (memory := it.memory) is None or it.seen:
        return line
    ago = max(it.time - memory.time, 0.0)
    return f"{line}; {_KNOWN_BY[memory.source]} at {point_text(memory.position)}, {ago:.1f} s ago"


def _attacks(it: Any) -> list[str]:
    """Of a body that it neither sees nor could reach, there is nothing to say."""
    if not (it.seen or (it.enemy.target is it.target and it.enemy.in_reach)):
        return []
    return ["; ".join(f"{name}: {why or 'ready'}" for name, why in it.attacks.items())]


def _doing(it: Any) -> str:
    if it.since is None:
        return f"in `{it.state}`: {it.reason}"
    if it.reason == "start":
        return f"in `{it.state}` since its brain started at {it.since:.1f} s"
    return f"in `{it.state}` since {it.reason} at {it.since:.1f} s"


def _name(body: object) -> str:
    return repr(body).strip("<>")
