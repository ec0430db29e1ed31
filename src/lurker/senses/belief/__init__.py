"""Maps of where a lost target could be, and the choice of where to look for it."""

from lurker.senses.belief._map import KERNELS, BeliefMap, Lead, Workshop
from lurker.senses.belief._planning import Seeker

__all__ = ["KERNELS", "BeliefMap", "Lead", "Seeker", "Workshop"]
