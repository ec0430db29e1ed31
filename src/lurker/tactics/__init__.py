"""Position queries, and routes that mind a threat. They use only what the enemy knows.

A query serves any level, so its lengths are in metres, as a profile's are. Points, and the lengths
that come back, are in the game's units.
"""

from lurker.tactics._asking import Anchor
from lurker.tactics._criteria import (
    Criterion,
    bearing,
    custom,
    distance,
    friend_distance,
    height,
    hidden_from,
    light,
    line_of_fire,
    path_length,
    seen_from,
)
from lurker.tactics._generators import Generator, cover_spots, grid, ground, markers, points, ring
from lurker.tactics._query import Query, Ranking, wait_for_turn
from lurker.tactics._routes import Route, covert_route, escape_route, flank_route, formation_spot

__all__ = [
    "Anchor",
    "Criterion",
    "Generator",
    "Query",
    "Ranking",
    "Route",
    "bearing",
    "cover_spots",
    "covert_route",
    "custom",
    "distance",
    "escape_route",
    "flank_route",
    "formation_spot",
    "friend_distance",
    "grid",
    "ground",
    "height",
    "hidden_from",
    "light",
    "line_of_fire",
    "markers",
    "path_length",
    "points",
    "ring",
    "seen_from",
    "wait_for_turn",
]
