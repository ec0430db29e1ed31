"""Steps give Python's garbage collector little to do, and leave its settings alone."""

import gc

from pinned import sites

import lurker

PRESETS = ["guard", "guard_tree", "roamer", "zombie", "stalker", "soldier", "archer", "charger"]


def test_a_long_fight_makes_no_cycles_and_keeps_no_more_objects(tmp_path):
    settings = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()
    world = lurker.World(sites.yard())
    world.prepare(*PRESETS, features="all")
    player = world.add_target((3, 3), health=1e9)
    for n, name in enumerate(PRESETS * 5):
        world.spawn(name, (6 + 0.7 * n, 21), target=player)

    def fight(rounds):
        for round in range(rounds):
            player.warp((3 + 25 * (round % 2), 3 + 18 * (round % 2)))
            world.alert(player.position, target=player)
            world.run(2)

    fight(5)
    world.save_in_background(tmp_path / "auto").result()
    assert (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()) == settings
    gc.collect()
    before = len(gc.get_objects())
    gc.disable()
    try:
        fight(10)
        assert gc.collect() < 50
    finally:
        gc.enable()
    assert len(gc.get_objects()) - before < 20 * len(world.enemies)
