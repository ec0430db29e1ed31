import re

import numpy as np
import pytest
from bake_levels import box, sheet
from PIL import Image

import lurker
from lurker.apps._cli import main


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as end:
        main(["bake", *map(str, arguments)])
    printed = capsys.readouterr()
    return end.value.code, printed.out + printed.err


def figure(name, text):
    return float(re.search(rf"{name} +([\d.]+)", text)[1])


@pytest.fixture
def yard(tmp_path):
    corners = np.concatenate([sheet(0, 0, 20, 10), box(4, -1, 0, 8, 11, 3)]).reshape(-1, 3)
    lines = [f"v {x} {y} {z}" for x, y, z in corners]
    lines += [f"f {n} {n + 1} {n + 2}" for n in range(1, len(corners), 3)]
    (tmp_path / "yard.obj").write_text("\n".join(lines))
    return tmp_path / "yard.obj"


def test_a_mesh_is_reported_drawn_and_exported(capsys, yard, tmp_path):
    image, obj = tmp_path / "out.png", tmp_path / "out.obj"
    code, text = run(capsys, yard, "--up", "z", "--radius", 0.5, "--image", image, "--obj", obj)
    area = 11 * 9 + 3 * 9 + 3 * 11
    assert (code, figure("Islands", text)) == (0, 3)
    assert figure("Area", text) == pytest.approx(area, rel=0.01)
    red, green, blue = np.moveaxis(np.asarray(Image.open(image).convert("RGB"), int), 2, 0)
    assert 0.25 < ((green > red + 40) & (green > blue + 40)).mean() < 0.5
    again = lurker.load_level(yard, up="z", navmesh=obj).navmesh()
    assert again.area == pytest.approx(area, rel=0.01)


def test_a_flat_level_is_reported_for_a_profile(capsys, tmp_path):
    (tmp_path / "rooms.txt").write_text("#########\n#...#...#\n#...#...#\n#########\n")
    (tmp_path / "thin.toml").write_text("[body]\nradius = 0.25\n")
    arguments = "--profile", tmp_path / "thin.toml", "--image", tmp_path / "out.png"
    code, text = run(capsys, tmp_path / "rooms.txt", *arguments)
    assert (code, figure("Islands", text), figure("Area", text)) == (0, 2, 7.5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--radius", "-1"], "radius"),
        (["--units-per-metre", "0.001"], "too large"),
        (["--profile", "gaurd"], "'guard'"),
        (["--obj", "no/such/folder.obj"], "does not exist"),
    ],
)
def test_bad_input_gets_one_message(capsys, yard, arguments, cause):
    code, text = run(capsys, yard, "--up", "z", *arguments)
    assert code == 1
    assert cause in text.partition("error: ")[2]
