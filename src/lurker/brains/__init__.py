"""Behaviour trees and state machines, in one vocabulary.

Every function here returns a `Node`, and any node can be a brain: pass it to ``world.spawn`` as
``brain=``. A state's body is any node and a machine is a node, so the two kinds nest freely. The
ready leaves, such as ``sees_target`` and ``chase``, are in `lurker.enemies`.
"""

from lurker.brains._composites import best_selector, parallel, random_selector, selector, sequence
from lurker.brains._conditions import Condition, condition, received
from lurker.brains._decorators import cooldown, invert, repeat, retry, timeout
from lurker.brains._leaves import action, wait
from lurker.brains._machine import machine
from lurker.brains._node import FAILURE, RUNNING, SUCCESS, Node, Status
from lurker.brains._run import Run
from lurker.brains._state import state
from lurker.brains._transition import Transition, transition

__all__ = [
    "FAILURE",
    "RUNNING",
    "SUCCESS",
    "Condition",
    "Node",
    "Run",
    "Status",
    "Transition",
    "action",
    "best_selector",
    "condition",
    "cooldown",
    "invert",
    "machine",
    "parallel",
    "random_selector",
    "received",
    "repeat",
    "retry",
    "selector",
    "sequence",
    "state",
    "timeout",
    "transition",
    "wait",
]
