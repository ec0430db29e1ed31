"""Short games whose events and positions are pinned. ``tests/pin.py`` compares and renews them."""

import itertools
import tempfile
from pathlib import Path

from kept.showing import Release
from pinned import sites
from pinned.brains import BRAINS
from pinned.sites import TICK, Stroll, box
from pinned.trace import Trace

import lurker
from lurker import Profile

KEPT = Release("0.1.0").folder
SCENES = {}
PRESETS = ("guard", "guard_tree", "roamer", "zombie", "scout", "chaser", "mother", "stalker")
GUARD, STALKER = Profile.preset("guard"), Profile.preset("stalker")


def scene(events):
    """List a scene, with the kinds of event that it is there to cause."""

    def listed(script):
        SCENES[script.__name__] = script, set(events.split())
        return script

    return listed


def play(name, full=False):
    trace = Trace(full)
    SCENES[name][0](trace)
    return trace


def lattice(left, top, columns, rows, gap):
    return [(left + gap * x, top + gap * y) for y in range(rows) for x in range(columns)]


def reloaded(world):
    with tempfile.TemporaryDirectory() as folder:
        world.save(Path(folder, "game.lurker"))
        return lurker.World.load(Path(folder, "game.lurker"), brains=BRAINS)


@scene("Spotted Lost Heard StateChanged Arrived Hit")
def every_preset(trace):
    world = lurker.World(sites.yard(), seed=1)
    player = world.add_target((3, 3), health=5000)
    for name, at in zip(PRESETS, lattice(6, 21, 8, 1, 3.5), strict=True):
        world.spawn(name, at, facing=(0, 1))
    corners = box(9, 5, 24, 19)
    world.spawn("guard", corners[1], route=corners)
    graph = {(50, 20): [(56, 20), (50, 34)], (56, 20): [(50, 20)], (50, 34): [(50, 20)]}
    world.spawn("guard_tree", (50, 21), route=graph)
    pacing = GUARD.replace(patrol={"mode": "back_and_forth", "pause": 0.5})
    world.spawn(pacing, (4, 36), route=[(4, 36), (9, 36), (9, 31)])
    trace.run(world, 12, Stroll(player, [(5, 19), (24, 23), (32, 16), (44, 3)], 4.5))
    player.warp((58, 38))
    trace.run(world, 18)


@scene("Arrived")
def mobs_in_doorways(trace):
    world = lurker.World(sites.rooms(), seed=2)
    kinds = [
        Profile(),
        Profile(body={"radius": 0.2}, movement={"run_speed": 5, "personal_space": 0.6}),
        Profile(body={"radius": 0.42}, movement={"priority": 80, "acceleration": 3}),
    ]
    for profile, at in zip(itertools.cycle(kinds), lattice(6, 1, 6, 7, 1), strict=False):
        world.spawn(profile, at).go_to((24, 3.5), run=True)
    for at in lattice(18, 1.5, 4, 6, 1):
        world.spawn(Profile(), at).go_to((at[0] - 15, at[1]), speed=2.5)
    world.spawn(Profile(movement={"yields": False}), (28, 10.5)).go_to((2, 10.5))
    world.add_target((16.5, 10))
    trace.run(world, 8)
    leader, *others = world.enemies[:12]
    leader.go_to((2, 12), speed=3)
    for enemy in others:
        enemy.follow(leader, within=0.5)
    trace.run(world, 8)


@scene("Spotted Heard StateChanged Hit Died")
def horde(trace):
    """Enough brains to overrun the think budget, in pixels and on two threads."""
    world = lurker.World(sites.pillars(), seed=3, threads=2)
    player = world.add_target((520, 500), health=1e6)
    names = itertools.cycle(["zombie", "zombie", "guard", "roamer", "chaser", "guard_tree"])
    for name, at in zip(names, lattice(24, 24, 33, 32, 30), strict=False):
        world.spawn(name, at)
    stroll = Stroll(player, [(620, 500), (620, 620)], 60)
    trace.run(world, 2, stroll)
    world.alert(player.position, target=player)
    trace.run(world, 1, stroll)
    for enemy in world.enemies_within(player.position, 80):
        enemy.damage(500, by=player)
    trace.run(world, 2, stroll)


@scene("Arrived LinkStarted LinkFinished")
def changing_level(trace):
    world = lurker.World(sites.rooms(), seed=4)
    narrow = world.add_door([(14.5, 3), (14.5, 4)], open=True)
    wide = world.add_door(box(14.3, 9, 14.7, 12))
    crate = world.add_obstacle(box(9, 2, 11, 5))
    water = world.add_area(box(17, 0, 21, 8), "water")
    cat = Profile(movement={"area_costs": {"water": 6}, "banned_areas": ["vault"]})
    kinds = itertools.cycle([Profile(), cat, Profile(body={"radius": 0.45})])
    for profile, (x, y) in zip(kinds, lattice(2, 2, 2, 6, 2), strict=False):
        world.spawn(profile, (x, y)).go_to((30 - x, y), speed=3)
    changes = [
        lambda: setattr(crate, "position", (7, 6)),
        lambda: setattr(narrow, "open", False),
        lambda: world.add_link((13.3, 6.5), (15.7, 6.5), two_way=False, kind="vault"),
        lambda: setattr(crate, "outline", [(11, 5), (13, 4), (13.5, 7)]),
        lambda: world.set_cells([(14, 0), (14, 1)], solid=False),
        crate.remove,
        lambda: setattr(wide, "open", True),
        lambda: world.set_cells([(22, y) for y in range(2, 12)], solid=True),
        lambda: world.add_obstacle(box(16, 9, 18, 11), blocks="movement"),
        water.remove,
        lambda: world.links[0].remove(),
        narrow.remove,
    ]
    for change in changes:
        trace.run(world, 1)
        change()
        trace.note("path", world.path((2, 7), (28, 7), cat).points)
    trace.run(world, 5)


@scene("AwarenessChanged Spotted Lost Shouted BodyFound Died")
def night_watch(trace):
    world = lurker.World(sites.yard(), seed=5)
    world.ambient_light = 0.1
    player = world.add_target((4, 20), health=5000)
    lamp = world.add_light((12, 21), 7)
    spot = world.add_light((24, 30), 14, direction=(0, -1), angle=40, intensity=0.8)
    torch = world.add_light(player, 6, direction=(1, 0), angle=60, on=False)
    world.add_hiding_place(box(22, 15, 26, 19), height=1.2, found_within=0.8)
    world.add_obstacle(box(14, 23, 16, 25), blocks="sight")
    for at in [(22, 21), (26, 28), (32, 12)]:
        world.spawn(STALKER, at, facing=(-1, 0), group="watch")
    world.spawn(STALKER.replace(searchlight={"range": 12}), (6, 32), route=[(6, 32), (24, 32)])
    victim = world.spawn(STALKER.replace(body={"corpse_time": 60}), (54, 30))
    world.spawn(STALKER, (54, 16), route=[(54, 16), (54, 36)])
    stroll = Stroll(player, [(13, 20), (9, 18), (8, 6), (24, 6), (24, 17)], 1.8)
    trace.run(world, 2, stroll)
    victim.damage(1000)
    trace.run(world, 4, stroll)
    lamp.on, spot.direction, stroll.speed = False, (-1, -1), 6
    trace.run(world, 6, stroll)
    player.height = 0.9
    trace.run(world, 5, stroll)
    torch.on = True
    trace.note("light", world.light_levels(lattice(20, 14, 4, 4, 2)))
    trace.note("rates", world.enemies[0].notice_rates(lattice(20, 14, 4, 4, 2)))
    trace.run(world, 3)


@scene("Spotted Lost Heard Shouted")
def shared_search(trace):
    world = lurker.World(sites.rooms(), seed=6)
    player = world.add_target((11, 6), footsteps=False)
    door = world.add_door(box(14.3, 9, 14.7, 12), open=True)
    world.add_obstacle(box(22, 4, 23, 14))
    world.add_hiding_place(box(26, 10, 29, 13))
    for y, group in [(4, "pack"), (6, "pack"), (8, "pack"), (11, None)]:
        world.spawn(STALKER, (2, y), facing=(1, 0), group=group)
    trace.run(world, 2, Stroll(player, [(12, 10)], 2))
    player.warp((28, 12))
    trace.run(world, 4)
    door.open = False
    world.noise((18, 2), 25)
    trace.run(world, 4)
    world.enemies[0].group = "other"
    world.despawn(world.enemies[1])
    trace.run(world, 10)


@scene("Spawned Despawned Spotted Hit Died")
def pools(trace):
    world = lurker.World(sites.yard(), seed=7)
    player = world.add_target((30, 18), health=5000)
    mother = world.spawn("mother", (52, 34), route=[(52, 34), (8, 34)])
    brief = Profile.preset("chaser").replace(search={"duration": 2}, body={"corpse_time": 1})
    carried = world.add_pool(brief, size=5, home=mother, burst=2, interval=1.5)
    fixed = world.add_pool("zombie", size=3, home=(4, 4), released_by=["mother"])
    scout = world.spawn("scout", (24, 20), facing=(1, 0))
    world.spawn(GUARD.replace(hearing={"reports": True}), (56, 3))
    trace.run(world, 6, Stroll(player, [(32, 8), (40, 14)], 2))
    carried.members[0].damage(1000, by=player)
    trace.run(world, 3)
    world.despawn(scout)
    player.alive, fixed.enabled = False, False
    trace.run(world, 9)
    world.despawn(mother)
    world.alert((40, 36), radius=30, team="enemy")
    trace.run(world, 4)


@scene("AttackStarted Attacked Hit Died Despawned")
def battle(trace):
    world = lurker.World(sites.yard(), seed=8)
    player = world.add_target((40, 8), health=150, team="red")
    kinds = [
        GUARD.replace(attack={"damage": (8, 20), "knockback": 5, "stun": 0.4}),
        GUARD.replace(attack={"ranged": True, "reach": 9, "accuracy": 0.6, "wind_up": 0.6}),
        GUARD.replace(group={"surround": True, "attackers": 2}),
        GUARD.replace(attack={"ranged": True, "reach": 7, "accuracy": 0.5, "hits": False}),
        GUARD.replace(attack={"reach": 0}, sight={"blocked_by": ["walls", "enemies"]}),
    ]
    for row, profile in enumerate(kinds * 2):
        world.spawn(profile.replace(team="red"), (33, 3 + row), facing=(1, 0))
        world.spawn(profile.replace(team="blue"), (44, 3 + row), facing=(-1, 0))
    picky = Profile.preset("zombie").replace(
        team="dead", sight={"targets": ["red"]}, memory={"relentless": True}
    )
    for at in lattice(50, 15, 3, 1, 1):
        world.spawn(picky, at, target=player)
    for _ in range(18):
        trace.run(world, 1)
        hit = world.raycast(player.position, (58, 14), ignore=[player])
        trace.note("shot", hit and [hit.point, hit.body])
        if hit and hit.body:
            hit.body.damage(15, by=player)


@scene("Arrived StateChanged Spotted")
def meddling(trace):
    """The game swaps profiles, gives orders over brains' heads, and has brains of its own."""
    world = lurker.World(sites.rooms(), seed=9, brains=BRAINS)
    player = world.add_target((26, 7), health=5000, footsteps=lurker.Footsteps(walk_radius=4))
    a, b, c = (world.spawn("guard", (3, y), route=[(3, y), (12, y)]) for y in (2, 7, 12))
    for at in lattice(18, 2, 2, 2, 3):
        world.spawn(GUARD, at, brain="sentry", group="gate")
        world.spawn(GUARD, (at[0], at[1] + 7), brain="fidget")
    calls = [
        lambda: setattr(a, "profile", GUARD.replace(body={"radius": 0.6})),
        lambda: b.go_to((20, 12), run=True, within=1),
        lambda: world.send("alarm", group="gate"),
        lambda: c.follow(player, within=2),
        lambda: setattr(a, "profile", STALKER),
        lambda: (b.push((-6, 2)), c.stun(1.5), a.warp((22, 6))),
        lambda: setattr(b, "brain_enabled", False),
        lambda: (b.spin(90), c.stop(), a.forget()),
        lambda: setattr(c, "profile", Profile.preset("zombie").replace(team="player")),
        lambda: (b.face((0, 0)), setattr(a, "route", [(17, 1), (28, 1)])),
        lambda: (setattr(b, "brain_enabled", True), b.pursue(), a.shout(12)),
        lambda: (setattr(b, "home", (2, 2)), b.go_home(run=True), setattr(a, "health", 20)),
        lambda: (world.despawn(c), world.spawn("roamer", (8, 8))),
        lambda: (world.despawn(player), world.add_target((3, 10))),
    ]
    for call in calls:
        trace.run(world, 1)
        call()
    trace.run(world, 4)


@scene("Arrived Spotted Hit")
def own_physics(trace):
    """The game moves the bodies, at an uneven frame rate and with 30 ticks a second."""
    world = lurker.World(sites.rooms(), seed=10, tick_rate=30)
    player = world.add_target((27, 2), health=5000)
    stroll = Stroll(player, [(18, 10.5), (4, 10.5), (4, 3)], 3)
    places = {world.spawn(Profile(), at): at for at in lattice(3, 2, 2, 4, 1.5)}
    for enemy, (x, y) in places.items():
        enemy.go_to((x + 20, 14 - y), run=True)
    places[world.spawn("zombie", (10, 12))] = (10, 12)
    world.spawn("guard", (22, 12), facing=(0, -1))
    frames = itertools.cycle([1 / 144, 0.02, 1 / 60, 0.0, 0.05, 0.003, 1 / 30, 0.11, 0.007])
    while len(trace.seconds) < 14:
        stroll(dt := next(frames))
        trace.step(world, dt)
        for enemy, (x, y) in places.items():
            vx, vy = enemy.desired_velocity
            enemy.position = places[enemy] = x + 0.9 * vx * dt, y + 0.9 * vy * dt
    trace.step(world, 0.4)
    trace.end_second(world)


@scene("LinkStarted LinkFinished Spotted Lost Heard Hit AwarenessChanged")
def storeys(trace):
    world = lurker.World(sites.house(), seed=11)
    world.ambient_light = 0.4
    player = world.add_target((28, 6, 0), health=5000)
    door = world.add_door([(6, 6, 0), (6, 8, 0)])
    crate = world.add_obstacle([(*each, 3) for each in box(7, 1, 9, 4)], height=1)
    world.add_link((11.5, 12, 3), (13.5, 12, 0), kind="ladder")
    world.add_link((11.5, 7, 3), (14, 7, 0), two_way=False, kind="drop")
    world.add_area([(*each, 0) for each in box(14, 4, 17, 9)], "mud")
    world.add_light((9, 7, 5), 8)
    world.add_hiding_place([(*each, 3) for each in box(0, 10, 3, 14)])
    for name, at in zip(PRESETS, lattice(2, 2, 2, 4, 3), strict=True):
        world.spawn(name, (*at, 0 if name in ("zombie", "roamer") else 3), facing=(1, 0, 0))
    world.spawn(STALKER, (15, 11, 0), facing=(1, 0, 0), group="watch")
    for at in lattice(22, 5, 3, 3, 1):
        world.spawn(Profile(movement={"area_costs": {"mud": 4}}), (*at, 0)).go_to((3, 7, 3))
    stroll = Stroll(player, [(24, 1.5, 0), (10, 1.5, 3), (10, 9, 3)], 3.5)
    trace.run(world, 4, stroll)
    door.open, crate.position = True, (5, 8, 3)
    trace.run(world, 6, stroll)
    player.warp((1, 1, 0))
    door.open = False
    trace.run(world, 8)


@scene("Spotted Lost Hit Spawned")
def hills(trace):
    world = lurker.World(sites.hills(), seed=12)
    player = world.add_target((16, 0, 16), health=5000)
    mother = world.spawn("mother", (1, 0, 31), route=[(1, 0, 31), (31, 0, 31)])
    world.add_pool("chaser", size=4, home=mother)
    names = itertools.cycle(["zombie", "scout", "roamer", "guard", "stalker"])
    for name, (x, z) in zip(names, lattice(2, 2, 4, 4, 9), strict=False):
        world.spawn(name, (x, 1, z))
    trace.run(world, 12, Stroll(player, [(29, 0, 8), (4, 0, 3), (6, 0, 28)], 5.5))


@scene("Spotted Hit LinkStarted AwarenessChanged Spawned")
def saved_and_loaded(trace):
    """The game goes on from a save of itself, again and again, in the middle of a frame."""
    world = lurker.World(sites.rooms(), seed=13, brains=BRAINS)
    world.ambient_light = 0.5
    world.add_target((20, 7), health=5000)
    world.add_door(box(14.3, 9, 14.7, 12))
    world.add_link((13.3, 7), (15.7, 7))
    world.add_light((20, 7), 6)
    world.add_pool("chaser", size=3, home=(2, 12))
    for name, at in zip(PRESETS, lattice(4, 2, 2, 4, 3), strict=True):
        world.spawn(name, at, facing=(1, 0), group="all")
    world.spawn("scout", (27, 7), facing=(-1, 0))
    world.spawn(STALKER, (27, 3), facing=(-1, 0))
    world.spawn(GUARD, (24, 12), brain="fidget")
    for turn in range(7):
        stroll = Stroll(world.targets[0], [(18 + turn % 2 * 9, 2 + turn)], 3)
        trace.run(world, 1.7, stroll)
        trace.step(world, TICK / 3)
        world.doors[0].open = turn % 2 == 0
        world.set_cells([(14, turn)], solid=turn == 3)
        world.noise((16, 12), 14)
        world = reloaded(world)
    trace.run(world, 1)


@scene("Attacked Hit LinkFinished Despawned AwarenessChanged")
def kept_files(trace):
    """The release's saves go on exactly as they did in it, and its recordings replay as far."""
    for name in ("2d", "3d"):
        trace.run(lurker.World.load(KEPT / f"{name}.lurker", brains=BRAINS), 8)
        replay = lurker.debug.replay(KEPT / f"{name}.rec", brains=BRAINS, force=True)
        trace.note(f"ticks of {name}.rec that replay", replay.ticks)
        trace.run(replay.world, 1)
