import numpy as np
import pytest
from level_files import object_layer, rectangle, tile_layer, write_map
from PIL import Image
from support import cli


@pytest.fixture
def file(tmp_path):
    trees = tile_layer("Trees", np.arange(48).reshape(6, 8) % 8 < 4)
    spawns = object_layer("Spawns", *[rectangle(90, 4, 8, 8, name="orc\x1b[2J")] * 2)
    return write_map(tmp_path / "a.tmj", trees, spawns)


def test_info_says_what_was_understood_and_draws_it(file):
    done = cli("info", file, "--walls", "trees", "--image", file.with_suffix(".png"))
    assert done.returncode == 0, done.stderr
    for fact in (
        "Tiled map",
        "8 x 6 m",
        "50% of the level",
        "24 tiles as walls",
        "2, the first at (94, 8)",
    ):
        assert fact in done.stdout
    assert "\x1b" not in done.stdout
    shades = np.asarray(Image.open(file.with_suffix(".png")).convert("L"))
    wall, floor = np.array_split(shades, 2, axis=1)
    assert np.median(floor) > np.median(wall)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "No walls were recognised"),
        (["--walls", "", "--image", "lost/a.png"], "does not exist"),
    ],
)
def test_info_prints_one_message_for_bad_input(file, arguments, message):
    done = cli("info", file, *arguments, cwd=file.parent)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert message in line
