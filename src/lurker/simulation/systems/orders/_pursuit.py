"""Pursuit: keeping an enemy's goal at the last known position of what it is after."""

from __future__ import annotations

from lurker._jit import Ints, kernel
from lurker.senses._tables import NOBODY, Scene


@kernel
def steer_pursuers(scene: Scene, slots: Ints) -> None:
    """Move the goal of each of these that is pursuing to its focus in memory."""
    for slot in slots:
        watcher = scene.watchers[slot]
        if watcher.pursuing and watcher.focus != NOBODY:
            agent, record = scene.agents[slot], scene.records[slot, watcher.focus]
            agent.goal_x, agent.goal_y, agent.goal_z = record.x, record.y, record.z
