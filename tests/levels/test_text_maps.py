import numpy as np
import pytest
from level_files import assert_walls, cell_boxes

import lurker
from lurker import load_level


def load(tmp_path, text, **options):
    (tmp_path / "level").write_text(text, encoding="utf-8")
    return load_level(tmp_path / "level", **options)


def test_a_drawing_with_short_lines_has_walls_past_their_ends(tmp_path):
    level = load(tmp_path, "\n####\n#P g#  \n###\n\n", cell=8)
    assert_walls(level, cell_boxes([[1] * 5, [1, 0, 0, 0, 1], [1] * 5], 8))
    assert [(m.name, m.position) for m in level.markers] == [("P", (12, 12)), ("g", (28, 12))]


@pytest.mark.parametrize("walls", ["1█", ["1", "█"], [1, "█"], lambda part: part.name in "1█"])
def test_other_characters_can_be_walls_and_cover(tmp_path, walls):
    level = load(tmp_path, "1.█\nP.h\n", walls=walls, cover="h")
    assert_walls(level, cell_boxes([[1, 0, 1], [0, 0, 1]]))
    assert [marker.name for marker in level.markers] == ["P"]


@pytest.mark.parametrize(
    "text", ["1,0,0\n0,1,0\n", "1; 0; 0;\n0; 1; 0\n", "```\n1..\n.1.\n```\n", "1e\u0301.\n.1.\n"]
)
def test_separators_fences_and_accents_take_up_no_cells(tmp_path, text):
    level = load(tmp_path, text, walls="1")
    assert level.bounds == ((0, 0), (3, 2))
    assert_walls(level, cell_boxes(np.eye(2, 3)))


def test_moving_ai_terrain(tmp_path):
    level = load(tmp_path, "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n")
    assert_walls(level, cell_boxes(np.array([[0, 0, 0, 1], [1, 1, 1, 0]])))
    assert not level.markers


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1..1\n1111\n", "no '#', only . 1.*walls="),
        ("# Notes\nThis is not a level at all.\n", "writing"),
        ("#\t..#\n####\n", "tabs"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..\n", "truncated.*3 rows"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n.\n", "row 1 has 1"),
        ("type octile\nheight 1\nwidth 2\nmap\n.?\n", "'\\?'"),
        ("type octile\nheight 99999\nwidth 99999\nmap\n", "limit"),
        ("type octile\nheight 3\n", "header"),
    ],
)
def test_text_that_is_not_a_map(tmp_path, text, message):
    with pytest.raises(lurker.BadFileError, match=message):
        load(tmp_path, text)


def test_a_scenario_is_not_taken_for_a_text_map(tmp_path):
    (tmp_path / "yard.toml").write_text('[level]\nrows = """\n#####\n#@..#\n#####\n"""\n')
    with pytest.raises(lurker.BadFileError, match=r"Scenario\.load"):
        lurker.load_level(tmp_path / "yard.toml")


@pytest.mark.parametrize(
    "text",
    [
        '"1","0","0"\n"0","1","0"\n',
        "1.0,0.0,0.0\n0.0,1.0,0.0\n",
        "1.0e+00\t0.0e+00\t0.0e+00\n0.0e+00\t1.0e+00\t0.0e+00\n",
        "sep=;\n1;0;0\n  \n0;1;0\n;;\n",
    ],
)
def test_a_table_is_read_as_spreadsheets_and_numpy_write_it(tmp_path, text):
    assert_walls(load(tmp_path, text, walls="1"), cell_boxes([[1, 0, 0], [0, 1, 0]]))


@pytest.mark.parametrize(
    ("text", "says"),
    [("1,0,0\n0,12,-1\n", "row 2 has the cell '12'"), ("Cave,,\n1,0,0\n0,1,0\n", "'Cave'")],
)
def test_a_table_whose_cells_are_not_single_signs_is_refused(tmp_path, text, says):
    with pytest.raises(lurker.BadFileError, match=says):
        load(tmp_path, text, walls="1")


def test_commas_in_a_drawing_are_floor(tmp_path):
    level = load(tmp_path, "#,.,#\n#,,.#\n#..,.\n")
    assert_walls(level, cell_boxes([[1, 0, 0, 0, 1], [1, 0, 0, 0, 1], [1, 0, 0, 0, 0]]))
