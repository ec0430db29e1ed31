"""Behaviour trees, state machines and planners, in one vocabulary.

Any `Node` can be a brain: pass it to ``world.spawn`` as ``brain=``. Machines and planners are
nodes, and the body of a state or a step is any node, so the three kinds nest freely. The ready
leaves, such as ``sees_target`` and ``chase``, are in `lurker.enemies`.
"""

from lurker.brains._composites import best_selector, parallel, random_selector, selector, sequence
from lurker.brains._conditions import Condition, condition, received
from lurker.brains._curves import Curve, curve
from lurker.brains._decorators import cooldown, invert, repeat, retry, timeout
from lurker.brains._leaves import action, wait
from lurker.brains._machine import machine
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, Node, Status
from lurker.brains._planning._facts import milestone
from lurker.brains._planning._parts import Goal, Step, goal, step
from lurker.brains._planning._planner import planner
from lurker.brains._run import Run
from lurker.brains._state import state
from lurker.brains._transition import Transition, transition

__all__ = [
    "FAILURE",
    "RUNNING",
    "SUCCESS",
    "Condition",
    "Curve",
    "Goal",
    "Node",
    "Run",
    "Status",
    "Step",
    "Transition",
    "action",
    "best_selector",
    "condition",
    "cooldown",
    "curve",
    "goal",
    "invert",
    "machine",
    "milestone",
    "parallel",
    "planner",
    "random_selector",
    "received",
    "repeat",
    "retry",
    "selector",
    "sequence",
    "state",
    "step",
    "timeout",
    "transition",
    "wait",
]
