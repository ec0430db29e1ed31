"""The sections of a profile, gathered from the systems that own them."""

import inspect

from lurker.simulation.profiles._body import Body
from lurker.simulation.profiles._habits import Escort, Idle, Patrol, Wander
from lurker.simulation.profiles._section import Section
from lurker.simulation.systems.awareness._sections import Awareness
from lurker.simulation.systems.combat._sections import Attack as Attack
from lurker.simulation.systems.lighting._sections import Searchlight
from lurker.simulation.systems.movement._sections import Movement
from lurker.simulation.systems.perception._sections import Hearing, Recall, Sight
from lurker.simulation.systems.search._sections import Search
from lurker.simulation.systems.squads._sections import Group


class Sections:
    """A profile's sections, in the order in which its file lists them."""

    body: Body
    movement: Movement
    sight: Sight
    awareness: Awareness
    searchlight: Searchlight
    hearing: Hearing
    memory: Recall
    attack: Attack
    idle: Idle
    wander: Wander
    patrol: Patrol
    escort: Escort
    search: Search
    group: Group


SECTIONS: dict[str, type[Section]] = inspect.get_annotations(Sections)
