"""Cover, position queries, routes, squads and the director."""

import math

import lurker
from lurker import tactics
from random_play.sites import SHOTS, SIGHT
from random_play.turn import call

_MOST_DIRECTED, _VIEW_RANGE = 6, 7.0
_HIDING = tactics.Query(
    tactics.ring(3, 9),
    tactics.cover_spots(8),
    tactics.distance("threat", least=2, score=(2, 12)),
    tactics.hidden_from(),
    tactics.path_length(most=15, score=(15, 0)),
)
_SHOOTING = tactics.Query(
    tactics.grid(5),
    tactics.ground(6),
    tactics.points(lambda enemy: [enemy.home]),
    tactics.line_of_fire(),
    tactics.seen_from("threat", weight=1),
    tactics.bearing(score=(0, 90)),
    tactics.height(score=(0, 3)),
    tactics.light(score=(1, 0)),
    tactics.friend_distance(least=1),
    tactics.custom(lambda enemy, points: points[:, 0], score=(0, 99)),
    fallback=tactics.Query(tactics.ring(1, 2)),
)


def _on_foot(turn, enemy):
    """Whether shapely can judge where an enemy walks from here."""
    walks = enemy.profile.movement.navmesh and not enemy.profile.movement.flies
    return walks and not enemy.link and turn.is_in_the_open(enemy.position)


@call(2)
def find_cover(turn):
    enemy = turn.enemy()
    threat = turn.point(enemy.position, 8)
    cover = enemy.find_cover(threat, within=10)
    if cover and _on_foot(turn, enemy) and turn.is_in_the_open(threat):
        where = f"{cover} of {enemy} from {threat}"
        assert enemy.claimed == cover.hide, where
        assert turn.referee.crossed(threat, cover.hide, SHOTS), f"{where} is exposed"
        assert not turn.referee.crossed(cover.peek, threat, SHOTS), f"{where} has no shot"
        turn.referee.check("A peek", cover.hide, cover.peek)
        assert enemy.can_reach(cover.hide), f"{where} is out of reach"


@call(1)
def ask_a_query(turn):
    enemy, query = turn.enemy(), turn.pick([_HIDING, _SHOOTING])
    ranking = query.rank(enemy, 3)
    best = query.best(enemy, claim=turn.chance.random() < 0.5)
    assert (best is None) == (not ranking), str(ranking)
    assert [*ranking.scores] == sorted(ranking.scores, reverse=True)
    threat = enemy.last_known
    if best and threat and not ranking.fallbacks and turn.is_in_the_open(threat, best):
        blocked = turn.referee.crossed(threat, best, SIGHT if query is _HIDING else SHOTS)
        assert bool(blocked) == (query is _HIDING), f"{enemy} chose {best} against {threat}"


@call(1)
def ask_for_a_route(turn):
    enemy = turn.enemy()
    threat, goal = turn.point(enemy.position, 8), turn.point(enemy.position, 10)
    tactics.wait_for_turn(enemy), tactics.formation_spot(enemy, turn.enemy(), 2)
    route = turn.pick(
        [
            lambda: tactics.covert_route(enemy, goal, threat),
            lambda: tactics.flank_route(enemy, 3, 9, threat),
            lambda: tactics.escape_route(enemy, threat),
        ]
    )()
    if route and _on_foot(turn, enemy):
        assert route.exposed <= route.length + 1e-6
        assert enemy.can_reach(route.points[-1]), f"{enemy} cannot follow {route}"


@call(0.5)
def direct(turn):
    world, chance = turn.world, turn.chance
    if len(world.directors) < 2:
        waves = {"waves": [2, ["guard", "archer"], 3], "spawn_points": [turn.point()]}
        world.add_director(
            [turn.profile(), turn.profile()],
            max_alive=_MOST_DIRECTED,
            rate=2,
            mob_size=(2, 4),
            mob_interval=(2, 5),
            build_up=2,
            peak=(1, 2),
            relax=(1, 3),
            peak_intensity=0.2,
            **{
                "distance": (4, 10),
                "view_range": _VIEW_RANGE,
                **(waves if world.directors else {}),
            },
        )
        return
    director = turn.pick(world.directors)
    director.enabled = chance.random() < 0.9
    assert 0 <= director.stress(turn.target()) <= 1
    director.hunter = turn.pick([None, turn.enemy()])


def watch_directors(referee, events):
    """No director has too many, and the first, which has no spawn points, spawns out of sight."""
    world = referee.world
    for director in world.directors:
        assert len(director.members) <= _MOST_DIRECTED, f"{director} has too many"
    if not (world.directors and referee.site.is_top_down):
        return
    players = [each.position for each in world.targets if each.alive and each.team == "player"]
    for event in events:
        if isinstance(event, lurker.Spawned) and event.enemy in world.directors[0].members:
            for eye in players:
                near = math.dist(eye, event.position) < _VIEW_RANGE
                if near and not referee.is_in_wall(eye, fixtures=True):
                    assert referee.crossed(eye, event.position, SIGHT), f"{event} shows from {eye}"
