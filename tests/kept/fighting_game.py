"""The games in the kept ``fight-`` files, which have what release 0.2.0 added in use.

``python tests/keep.py`` played them with that release. Here they only say what the files hold.

Two are in the levels of `busy_game`: duels in the west, a squad in the middle, and errands off the
floor in the east. The third is a side view.
"""

from collections import Counter, defaultdict, deque

from kept import busy_game
from kept.busy_game import GUARD, Play
from pinned.sites import TICK, Stroll

import lurker
from lurker import Profile, debug, tactics
from lurker.brains import action, condition, goal, milestone, planner, sequence, step, wait

RECORDED_SECONDS = 3


@condition
def armed(enemy):
    return "sword" in enemy.blackboard


@action
def draw_sword(enemy):
    enemy.blackboard["sword"] = True


_bowed, _ready = milestone("bowed"), milestone("ready")
BRAINS = {
    "duellist": planner(
        goal("duel", _ready),
        step("bow", wait(0.5), gives=_bowed),
        step("draw", sequence(wait(3), draw_sword, memory=True), needs=_bowed, gives=armed, cost=2),
        step("wait", wait(60), needs=armed, gives=_ready),
    )
}

# These have no brains, so that what they are in the middle of does not hang on a preset's choices.
OGRE = Profile(
    name="ogre",
    body={"radius": 0.4, "max_health": 400},
    sight={"range": 15, "angle": 360, "whole_body": True},
    attacks={
        "slam": {"reach": 2, "blast_radius": 3, "wind_up": 1.2, "recovery": 1, "cooldown": 6},
        "fan": {"reach": 15, "projectile_speed": 3, "count": 3, "spread": 40, "recovery": 2},
        "lob": {"reach": 9, "projectile_speed": 9, "projectile_gravity": 9, "blast_radius": 1},
        "rush": {"reach": 9, "dash_speed": 4, "wind_up": 0.1, "wall_stun": 1, "lock_aim": True},
        "gun": {"reach": 15, "ranged": True, "burst": 4, "burst_interval": 0.3, "magazine": 6},
    },
)
BAT = Profile(
    name="bat", body={"radius": 0.25, "height": 0.5}, movement={"flies": True, "fly_height": 2}
)


class Side:
    name, scale = "side", 32
    rows = (
        "..............................",
        "..............................",
        "...................###H#......",
        "......................H.......",
        ".....---..............H.......",
        "......................H.../###",
        "...^..................H../####",
        "#########..####.....##########",
    )

    def at(self, x, y, z=0):
        return x * self.scale, y * self.scale

    def level(self):
        return lurker.Level.from_grid(self.rows, cell=self.scale, side_view=True)


SITES = busy_game.SITES | {"side": Side()}


def new(site):
    return (SideFight if site.name == "side" else Fight)(site)


class Fight(Play):
    def __init__(self, site):
        super().__init__(site, BRAINS)
        self._set_up_duels()
        self._set_up_squad()
        self._set_up_errands()

    def _set_up_duels(self):
        world, cast, at = self.world, self.cast, self.at
        cast.hero = world.add_target(at(10, 8), health=9000, footsteps=False)
        cast.slammer, cast.fanner = self.spawn(OGRE, 12, 8), self.spawn(OGRE, 2, 8)
        cast.lobber, cast.gunner = self.spawn(OGRE, 16, 2), self.spawn(OGRE, 4, 2)
        cast.rusher, cast.loader = self.spawn(OGRE, 10, 14), self.spawn(OGRE, 17, 13)
        cast.dummy = self.spawn(Profile(name="dummy", body={"max_health": 900}), 18, 22)
        cast.friend = self.spawn("companion", 9, 6, target=cast.hero)
        cast.friend.brain_enabled = False
        cast.duellist = self.spawn(Profile(name="duellist"), 1, 16, brain="duellist")
        gates = [at(1, 23), at(12, 23)]
        cast.siege = world.add_director(
            Profile(name="grunt"), waves=[4, ["archer"]], rate=0.6, relax=2, spawn_points=gates
        )

    def _set_up_squad(self):
        world, cast, at = self.world, self.cast, self.at
        cast.sniper = world.add_target(at(22, 2), health=9000, footsteps=False)
        for x, y in [(22, 14), (28, 14)]:
            world.add_obstacle(self.outline(x, y, x + 2, y + 1))
        cast.squad = [self.spawn("soldier", x, 16, facing=(0, -1), group="red") for x in (25, 27)]
        cast.skulker = self.spawn(Profile(name="skulker", body={"crouch_height": 1}), 34, 6)
        cast.scorer = self.spawn(Profile(name="scorer"), 36, 20)
        cast.director = world.add_director("zombie", max_alive=0, build_up=1, peak=(8, 9))
        cast.director.hunter = cast.hunter = self.spawn("stalker", 38, 22)

    def _set_up_errands(self):
        world, cast, at, metre = self.world, self.cast, self.at, self.metre
        cast.door = world.add_door([at(40.5, 10), at(40.5, 13)], opened_by="porter", open_time=3)
        cast.porter = self.spawn(Profile(name="porter"), 42, 11.5)
        owl = Profile(name="owl", movement={"head_turn": 60, "walk_speed": 0.5})
        cast.owl = self.spawn(owl.replace(sight={"vertical_angle": 80}), 44, 2)
        cast.charmed = self.spawn(GUARD.replace(name="charmed", sight={"range": 1}), 58, 1)
        cast.bat = self.spawn(BAT, 42, 16)
        world.add_area(self.outline(52, 3, 57, 8), "water", height=2 * metre)
        fish = {"keep_to": "water", "fly_height": 0, "walk_speed": 0.5}
        cast.fish = self.spawn(BAT.replace(name="fish", movement=fish), 53, 4, 0.5)
        cast.gate = world.add_link(at(44, 15), at(46, 15), kind="vault", one_at_a_time=True)
        cast.gate.enabled = False
        legs = {"jump_height": 1.2, "jump_distance": 4, "drop_height": 4, "gravity": 4}
        cat = Profile(name="cat", movement=legs)
        cast.cat = self.spawn(cat, 3.2, 21) if self.flat else self.spawn(cat, 58, 19.6, 3)
        if self.flat:
            world.add_link(at(3.5, 21), at(7.5, 21), arc=metre)
        else:
            shaft = self.outline(47, 5, 49, 7, z=0.2)
            cast.lift = world.add_platform(shaft, to=at(48, 6, 3), speed=0.5 * metre)
            cast.rider = self.spawn(Profile(name="rider"), 48, 6, 0.2)
            cast.thrown = self.spawn(Profile(name="thrown"), 52, 12)

    def play_up_to_the_save(self):
        """It ends in mid-frame, with each of the cast in the middle of something."""
        world, cast, at, metre = self.world, self.cast, self.at, self.metre
        cast.porter.go_to(at(38, 11.5))
        cast.owl.go_to(at(50, 2))
        cast.owl.look_at(at(46, 8, 1))
        cast.bat.speed_factor = 0.8
        cast.bat.go_to(at(56, 14, 2))
        cast.fish.go_to(at(56, 7, 1))
        cast.charmed.team = "player"
        self.run(0.5)
        _must(cast.loader.attack(cast.hero, name="gun"))
        cast.skulker.go_to(cast.skulker.find_cover(at(28, 2, 1)).hide)
        cast.skulker.stance = "crouch"
        far = tactics.Query(tactics.ring(2, 3), tactics.distance("home", score=(0, 3)))
        _must(far.best(cast.scorer, claim=True))
        self.run(1.5)
        _must(cast.loader.reload("gun"), cast.fanner.attack(cast.hero, name="fan"))
        _must(cast.lobber.attack(cast.hero, name="lob"), cast.gunner.attack(cast.hero, name="gun"))
        _must(
            cast.rusher.attack(cast.hero, name="rush"), cast.slammer.attack(cast.hero, name="slam")
        )
        self.run(0.2)
        cast.cat.go_to(at(9, 21) if self.flat else at(58, 16), run=True)
        world.shoot(at(13, 22, 1), at(4, 0), damage=7, by=cast.hero, name="dart", knockback=metre)
        if not self.flat:
            cast.thrown.launch(at(1, 0, 6))
        self.run(0.5)
        world.step(TICK / 2)
        cast.duellist.bark("en garde")
        cast.dummy.blackboard.update(
            counts=Counter("aab"),
            lists=defaultdict(list, {"a": [1]}),
            recent=deque([1, 2], maxlen=3),
            seen={1, 2},
            handles=[cast.director, cast.door],
        )

    def play_on(self):
        """What is recorded after the save: one call of nearly every new kind."""
        world, cast, at, metre = self.world, self.cast, self.at, self.metre
        stroll = Stroll(cast.sniper, [at(24, 5)], metre)
        self.run(1, stroll)
        debug.note(cast.slammer, "naïve <b>", [debug.Dot(cast.hero.position, (255, 0, 200, 255))])
        cast.dummy.dash(at(0, -1), speed=3 * metre, distance=4 * metre)
        cast.owl.look_at(cast.bat)
        cast.scorer.claim(None)
        cast.gate.enabled, cast.siege.enabled, cast.friend.leader = True, False, cast.sniper
        cast.door.opened_by, cast.skulker.stance = ["porter", "guard"], "stand"
        world.shoot(at(10, 9, 1), at(0, 2), damage=5, by=cast.hero, blast_radius=2 * metre)
        if not self.flat:
            cast.lift.position = at(48, 6, 2)
        self.run(0.5, stroll)
        _must(cast.rusher.attack(cast.hero, name="fan"))
        cast.cat.go_to(at(3, 21) if self.flat else at(58, 19.6, 3))
        self.run(RECORDED_SECONDS - 1.5, stroll)


class SideFight(Play):
    def __init__(self, site):
        super().__init__(site, BRAINS)
        world, cast, at = self.world, self.cast, self.at
        cast.hero = world.add_target(at(6.5, 4), health=9000, footsteps=False)
        cast.lift = world.add_platform([at(15, 7), at(17, 7)], to=at(19, 7), speed=20)
        legs = Profile.preset("jumper").replace(name="cat", brain=None)
        cast.cat, cast.puppet = self.spawn(legs, 12, 7), self.spawn(legs, 28, 5)
        cast.climber = self.spawn(Profile(name="climber", movement={"link_speed": 1}), 22.5, 7)
        cast.rider = self.spawn(Profile(name="rider"), 16, 7)
        cast.thrown = self.spawn(Profile(name="thrown"), 1, 7)
        cast.fanner = self.spawn(OGRE, 13.5, 7, facing=(-1, 0))
        cast.bat = self.spawn(BAT, 10, 1)
        cast.walker, cast.jumper = self.spawn("walker", 20, 2), self.spawn("jumper", 24, 7)

    def play_up_to_the_save(self):
        cast, at = self.cast, self.at
        cast.climber.go_to(at(23.5, 2))
        cast.bat.go_to(at(18, 4))
        self.run(1)
        _must(cast.fanner.attack(cast.hero, name="fan"))
        self.run(0.5)
        cast.cat.go_to(at(5, 7), run=True)
        while not cast.cat.airborne:
            self.run(TICK)
        cast.thrown.launch(at(0.5, -5))
        self.run(0.1)
        self.world.step(TICK / 2)

    def play_on(self):
        world, cast, at = self.world, self.cast, self.at

        def press():
            x, y = cast.puppet.position
            cast.puppet.position = x + cast.puppet.controls.move * 5 * self.metre * TICK, y

        self.run(TICK)
        cast.puppet.go_to(at(26.5, 5))
        self.run(1 - TICK, press)
        debug.note(world, "naïve <b>")
        cast.lift.position = at(18, 7)
        world.add_obstacle([at(1, 5), at(2, 5), at(2, 7), at(1, 7)][::-1], blocks="sight")
        world.shoot(at(7, 3), at(3, -4), damage=5, by=cast.hero, gravity=4 * self.metre)
        cast.cat.go_to(at(7, 4), run=True)
        self.run(RECORDED_SECONDS - 1)


def _must(*answers):
    assert all(answers), answers


SCENARIO = '''\
# Every key that release 0.2.0 added to a top-down scenario.
version = 1
name = "Ambush"

[level]
rows = """
@..................X
....................
########.###########
....................
....................
"""

[player]
start = "@"
goal = "X"
attack_reach = 6
attack_damage = 30
attack_cooldown = 0.4
attack_accuracy = 0.9
attack_noise = 10
jump_height = 1
jump_distance = 2
drop_height = 3

[[enemies]]
name = "Ogre"
profile = "ogre.toml"
at = [12, 4]
attacks.slam.damage = 33
escort.leash = 7

[[pools]]
size = 2
home = "Ogre"
attacks.bite.reach = 0.5
escort.distance = 2

[[doors]]
outline = [[8, 2.5], [9, 2.5]]
opened_by = ["ogre"]
open_time = 2

[[links]]
start = [2, 1.5]
end = [2, 3.5]
arc = 1.5
one_at_a_time = true

[director]
profiles = ["zombie", "ogre.toml"]
max_alive = 3
rate = 2
mob_size = [2, 3]
mob_interval = [20, 30]
behind = 0.5
distance = [4, 12]
view_range = 9
build_up = 5
peak = [1, 2]
relax = 3
peak_intensity = 0.5
pressure = [0.5, 2]
waves = [2, 3]
spawn_points = [[18, 4]]
route = [[15, 4]]
'''
