"""Learn how a level plays before anyone plays it.

A `Scenario` is a level with its enemies and the player's start and goal. `audit` watches it with
no player, for a heat map and a list of faults. `play` lets a bot try it once, and `sweep` many
times, for rates of detection, death and escape.
"""

from lurker.playtest._audit import Audit, audit
from lurker.playtest._faults import Fault
from lurker.playtest._findings import BlindSpot
from lurker.playtest._player import Player, Sighting
from lurker.playtest._playing import play
from lurker.playtest._rates import Rate, Result
from lurker.playtest._results import Sweep
from lurker.playtest._run import Encounter, Run, Wound
from lurker.playtest._safest import Way
from lurker.playtest._scenario import Scenario
from lurker.playtest._sweep import sweep

__all__ = [
    "Audit",
    "BlindSpot",
    "Encounter",
    "Fault",
    "Player",
    "Rate",
    "Result",
    "Run",
    "Scenario",
    "Sighting",
    "Sweep",
    "Way",
    "Wound",
    "audit",
    "play",
    "sweep",
]
