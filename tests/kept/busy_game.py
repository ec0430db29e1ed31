"""The game in the kept saves and recordings, which has every feature of release 0.1.0 in use.

``python tests/keep.py`` played it with each release. Here it only says what the files hold.

The level is 60 by 24 m, in three walled parts: a brawl in the west, a search in the dark in the
middle, and a yard of errands in the east. The 2D one is a grid in pixels. The 3D one is y up, in
half-metres, with a deck over the yard.
"""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
from pinned.brains import BRAINS
from pinned.sites import TICK, Stroll, box, cuboid, joined, quad

import lurker
from lurker import Profile

GUARD, STALKER = Profile.preset("guard"), Profile.preset("stalker")
RECORDED_SECONDS = 4
_CAPTAIN = 'extends = "guard"\nname = "captain"\nsight.range = {}\n[custom]\nbounty = 50\n'


class Flat:
    name, scale = "2d", 32

    def at(self, x, y, z=0):
        return x * self.scale, y * self.scale

    def level(self):
        solid, cover, pit = np.zeros((3, 24, 60), bool)
        solid[:, [20, 40]] = True
        solid[10:13] = False
        solid[4:20, 32] = solid[19, 50:] = cover[2:4, 26] = pit[20:22, 4:7] = True
        gate = lurker.Marker(name="gate", position=self.at(20.5, 11.5), properties={"key": 7})
        return lurker.Level.from_grid(solid, cell=32, cover=cover, barriers=pit, markers=[gate])


class Solid:
    name, scale = "3d", 2

    def at(self, x, y, z=0):
        return x * self.scale, z * self.scale, y * self.scale

    def level(self):
        walls = [cuboid((x, y, 0), (x + 1, y + 10, 4)) for x in (20, 40) for y in (0, 14)]
        walls += [cuboid((x, 13, 0), (x + 1, 14, 4)) for x in (20, 40)]
        vertices, triangles = joined(
            cuboid((26, 2, 0), (27, 4, 2)),
            cuboid((4, 20, 0), (7, 22, 1)),
            cuboid((0, 0, -0.2), (60, 24, 0)),
            cuboid((32, 4, 0), (33, 20, 4)),
            cuboid((50, 19, 2.8), (60, 24, 3)),
            quad((42, 21, 0), (50, 21, 3), (50, 24, 3), (42, 24, 0)),
            *walls,
        )
        gate = lurker.Marker(name="gate", position=self.at(20.5, 11.5), properties={"key": 7})
        return lurker.Level.from_triangles(
            vertices[:, [0, 2, 1]] * self.scale,
            triangles[:, ::-1],
            up="y",
            units_per_metre=self.scale,
            cover=np.arange(12),
            barriers=np.arange(12, 24),
            markers=[gate],
        )


SITES = {site.name: site for site in (Flat(), Solid())}


class Play:
    """A world in a site. ``cast`` names the handles that the tests ask about."""

    def __init__(self, site, brains):
        self.at, self.metre, self.flat = site.at, site.scale, site.name == "2d"
        self.world = lurker.World(site.level(), seed=21, brains=brains)
        self.cast = SimpleNamespace()

    def outline(self, *sides, z=0):
        return [self.at(x, y, z) for x, y in box(*sides)]

    def spawn(self, profile, x, y, z=0, facing=(1, 0), **options):
        return self.world.spawn(profile, self.at(x, y, z), facing=self.at(*facing), **options)

    def run(self, seconds, *movers):
        for _ in range(round(seconds / TICK)):
            for mover in movers:
                mover()
            self.world.step(TICK)


class Game(Play):
    def __init__(self, site, folder):
        super().__init__(site, BRAINS)
        self.file = Path(folder, "captain.toml")
        self._set_up_brawl()
        self._set_up_search()
        self._set_up_yard()

    def _set_up_brawl(self):
        world, cast = self.world, self.cast
        cast.hero = world.add_target(self.at(8, 8), health=900)
        cast.west_door = world.add_door(self.outline(20.3, 10, 20.7, 13))
        slow = {"wind_up": 1.6, "cooldown": 1.7, "damage": (5, 9)}
        cast.swinger = self.spawn(GUARD.replace(name="ogre", attack=slow), 7, 8)
        bow = slow | {"ranged": True, "reach": 10, "accuracy": 0.7}
        cast.archer = self.spawn(GUARD.replace(name="archer", attack=bow), 2, 6)
        ring = GUARD.replace(name="wolf", group={"surround": True, "attackers": 1})
        cast.wolves = [self.spawn(ring, 12, y, facing=(-1, 0)) for y in (7, 9)]
        cast.ally = self.spawn(GUARD.replace(name="ally", team="player"), 16, 22)
        dogged = Profile.preset("zombie").replace(memory={"relentless": True})
        cast.zombie = self.spawn(dogged, 18, 21, target=cast.ally)

    def _set_up_search(self):
        world, cast, metre = self.world, self.cast, self.metre
        world.ambient_light = 0.3
        steps = lurker.Footsteps(walk_radius=2 * metre, run_radius=3 * metre)
        cast.thief = world.add_target(self.at(27, 14), footsteps=steps, radius=0.25 * metre)
        cast.lamp = world.add_light(self.at(27, 14, 2), 6 * metre, intensity=0.9)
        world.add_light(self.at(38, 1, 2), 9 * metre, direction=self.at(0, 1), angle=40)
        cast.torch = world.add_light(cast.thief, 4 * metre, direction=self.at(1, 0), on=False)
        world.add_hiding_place(self.outline(36, 16, 39, 19), height=1.2 * metre, found_within=metre)
        quiet = STALKER.replace(group={"shout": 6})
        cast.pack = [self.spawn(quiet, 23, y, group="pack") for y in (13, 15)]
        lit = quiet.replace(name="lookout", searchlight={"range": 10}, awareness={"time": (6, 9)})
        cast.lookout = self.spawn(lit, 35, 7, facing=(0, -1))
        cast.decoy = world.add_target(self.at(35, 1), footsteps=False, team="villagers")
        cast.victim = self.spawn(quiet.replace(name="victim", body={"corpse_time": 9}), 28, 22)
        cast.finder = self.spawn(quiet, 25, 22)

    def _set_up_yard(self):
        world, cast, at = self.world, self.cast, self.at
        cast.east_door = world.add_door([at(40.5, 10), at(40.5, 13)])
        world.add_door(self.outline(44, 17, 44.4, 19), open=True)
        cast.crate = world.add_obstacle(self.outline(48, 6, 50, 8))
        cast.smoke = world.add_obstacle(self.outline(56, 9, 58, 11), blocks="sight")
        world.add_obstacle(self.outline(52, 13, 53, 14), blocks="movement", height=self.metre)
        cast.water = world.add_area(self.outline(52, 3, 55, 8), "water")
        cast.ladder = world.add_link(at(55, 17.5), at(55, 20.5, 3), kind="ladder")
        world.add_link(at(58, 20.5, 3), at(58, 17.5), two_way=False, kind="drop")
        cast.climber = self.spawn(Profile(name="climber", movement={"link_speed": 0.5}), 55, 16)
        cat = {"area_costs": {"water": 5}, "banned_areas": ["drop"], "walk_speed": 1}
        cast.walker = self.spawn(Profile(name="cat", movement=cat, body={"radius": 0.2}), 43, 5)
        cast.follower = self.spawn(Profile(name="kitten"), 42, 3)
        cast.spinner = self.spawn(Profile(name="spinner"), 47, 15)
        cast.mother = self.spawn("mother", 57, 2, route=[at(57, 2), at(57, 14)], facing=(0, 1))
        cast.pool = world.add_pool("chaser", size=4, home=cast.mother, burst=2, interval=2)
        cast.reserve = world.add_pool("zombie", size=2, home=at(43, 1), released_by=["mother"])
        cast.reserve.enabled = False
        cast.scout = self.spawn("scout", 46, 12)
        cast.sentry = self.spawn(GUARD, 59, 23, 3, brain="sentry", group="gate")
        cast.sleeper = self.spawn(GUARD, 52, 23, 3, brain="sentry", group="gate", facing=(0, 1))
        cast.fidget = self.spawn("roamer", 50, 1, brain="fidget")
        graph = {at(43, 14): [at(49, 14), at(43, 9)], at(49, 14): [at(43, 14)]}
        self.spawn("guard_tree", 43, 14, route=graph | {at(43, 9): [at(43, 14)]})
        self.file.write_text(_CAPTAIN.format(9), "utf-8")
        captain = Profile.load(self.file).replace(patrol={"mode": "back_and_forth"})
        cast.captain = self.spawn(captain, 45, 1, route=[at(45, 1), at(54, 1), at(54, 10)])

    def play_up_to_the_save(self):
        """It ends in mid-frame, with events, a noise and a message still waiting for a step."""
        world, cast, at = self.world, self.cast, self.at
        cast.walker.go_to(at(54, 11.5))
        cast.follower.follow(cast.walker, within=self.metre)
        cast.spinner.spin(45)
        self.run(2)
        cast.thief.warp(at(37.5, 17.5))
        cast.thief.height = 0.9 * self.metre
        cast.victim.damage(1000, by=cast.thief)
        cast.crate.position = at(49, 9)
        cast.climber.go_to(at(55, 22.5, 3), run=True)
        if self.flat:
            world.set_cells([(32, 4), (32, 5), (50, 19)], solid=False)
            world.set_cells([(2, 14), (3, 14), (4, 14)], solid=True)
        self.run(1)
        world.alert(at(58, 6), radius=6 * self.metre)
        gone = self.spawn("roamer", 46, 8)
        world.despawn(gone)
        cast.smoke.remove()
        self.run(1.4, Stroll(cast.hero, [at(8, 9)], 0.3 * self.metre))
        world.step(TICK / 2)
        self._write_blackboards(gone)
        cast.fidget.brain_enabled = False
        cast.spinner.stun(2)
        cast.spinner.push(at(3, 0))
        cast.follower.damage(30, by=cast.hero)
        cast.sleeper.send("alarm")
        world.noise(at(47, 16), 3 * self.metre)

    def _write_blackboards(self, gone):
        cast = self.cast
        cast.captain.blackboard.update(
            plain=[1, 2.5, "naïve <b>", None, True],
            point=(1.0, 2.0),
            keyed={1: "one", (2, 3): "pair", "$tuple": "no tag"},
            grid=np.arange(6, dtype=np.int32).reshape(2, 3),
            handles=[cast.hero, cast.lamp, cast.west_door, cast.ladder, cast.pool],
            gone=[gone, cast.smoke],
            event=lurker.Hit(
                time=1.0, victim=cast.hero, attacker=gone, damage=3.0, position=self.at(1, 1)
            ),
            memory=cast.swinger.memory,
        )
        self.world.blackboard("pack")["password"] = "owl"

    def play_on(self):
        """What is recorded after the save: one call of nearly every kind."""
        world, cast, at, metre = self.world, self.cast, self.at, self.metre
        stroll = Stroll(cast.hero, [at(14, 12), at(18, 11.5)], 3 * metre)
        self.run(1, stroll)
        cast.west_door.open, cast.torch.on, cast.lamp.intensity = True, True, 0.5
        cast.crate.outline = self.outline(46, 9, 47, 12)
        cast.thief.position, cast.thief.height = at(37.5, 17.4), 1.8 * metre
        cast.captain.blackboard["mood"] = cast.captain.random.random()
        world.blackboard("gate")["shift"] = 2
        newcomer = self.spawn(GUARD.replace(name="newcomer"), 44, 7, brain="fidget", group="gate")
        self.run(1, stroll)
        self.file.write_text(_CAPTAIN.format(4), "utf-8")
        world.reload_profiles()
        newcomer.profile, newcomer.route = STALKER, [at(44, 7), at(44, 2)]
        cast.wolves[0].damage(1000, by=cast.hero)
        cast.water.remove()
        world.add_light(at(50, 10, 2), 5 * metre).position = at(50, 11, 2)
        world.add_hiding_place(self.outline(1, 1, 3, 3))
        world.send("alarm", group="gate")
        world.noise(at(30, 8), 9 * metre, source=cast.thief)
        if self.flat:
            world.set_cells([(20, 2), (20, 3)], solid=False)
        self.run(1, stroll)
        world.alert(at(44, 12), target=cast.hero, radius=8 * metre)
        world.despawn(cast.follower)
        cast.spinner.warp(at(45, 15))
        cast.spinner.face(at(45, 0))
        cast.walker.position = at(50, 4)
        cast.decoy.alive, cast.reserve.enabled, world.ambient_light = False, True, 0.2
        self.run(RECORDED_SECONDS - 3, stroll)
