"""A ready action for an enemy in a side view."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lurker.brains import FAILURE, RUNNING, Run, Status, action

if TYPE_CHECKING:
    from lurker.simulation.api._enemy import Enemy

_SHORTEST_LEG = 0.5  # seconds; on a ledge as wide as itself it only looks each way in turn
_LOOK_AGAIN = 0.5  # seconds between looks at the end, which a door or a moving platform shifts
_SHIFTED = 0.05  # metres


@action(poll=False)
def pace(enemy: Enemy, run: Run) -> Status:
    """Walk to and fro for ever, turning at each ledge, wall or hazard after ``patrol.pause``.

    It fails for one that flies, and outside a side view.
    """
    if not enemy.world.level.side_view or (ends := enemy.surface_ends) is None:
        return FAILURE
    data = run.data
    if "goal" in data and enemy.move_status != "moving":
        took = run.now - data["since"]
        data.update(
            way=-data["way"], until=run.now + max(enemy.profile.patrol.pause, _SHORTEST_LEG - took)
        )
        del data["goal"]
    if run.now < data.get("until", 0.0) - 1e-6:
        run.wake_in(data["until"] - run.now)
        return RUNNING
    way = data.setdefault("way", enemy.facing[0])
    goal, metre = ends[way > 0], enemy.world.level.units_per_metre
    if "goal" not in data:
        data["since"] = run.now
    if "goal" not in data or abs(goal[0] - data["goal"]) > _SHIFTED * metre:
        data["goal"] = goal[0]
        enemy.go_to(goal)
        enemy.face((goal[0] + way * metre, goal[1]))
    run.wake_in(_LOOK_AGAIN)
    return RUNNING
