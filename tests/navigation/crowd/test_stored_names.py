"""The crowd's part of a save has fixed names, and is refused if one is missing."""

import copy

import numpy as np
import pytest

from lurker._jit import dtype_of
from lurker.navigation.crowd import Agent, Crowd, Gait, _saving
from lurker.navigation.crowd._state import Walker

FORMAT_1 = {
    "": "asks slots corridors",
    "agent.": """x y z vx vy vz radius height face_x face_y last_x last_y last_z want_x want_y
        want_z goal_x goal_y goal_z minds status""",
    "walker.": """head_x head_y squeeze leader order target solid routed fresh final whole short
        promised review resting waiting crowded bumped crossing bent polygon first last link held
        speed corner_x corner_y beyond stop flee drive_x drive_y dodge_x dodge_y apart_x apart_y
        kick_x kick_y gaze_x gaze_y spin stall mark_x mark_y noted_x noted_y horizon span within
        aimed_x aimed_y aimed_z end_x end_y end_z land_x land_y land_z link_key""",
}
NAMES = {prefix + name for prefix, names in FORMAT_1.items() for name in names.split()}


def pair():
    crowd = Crowd(1 / 60)
    crowd.reserve(2)
    for slot in range(2):
        crowd.add(slot, (slot, 0.0, 0.0), (1.0, 0.0), Gait(0.3, 1.8, 8.0, 6.0), None)
    return crowd


def test_every_name_of_format_1_is_written_and_needed():
    meta, arrays = pair().to_data()
    assert arrays.keys() >= NAMES
    for name in NAMES:
        with pytest.raises(KeyError, match=name):
            pair().restore(meta, {key: arrays[key] for key in arrays if key != name}, True)


def test_names_added_since_may_be_missing():
    meta, arrays = pair().to_data()
    loaded = pair()
    loaded.restore(meta, {name: arrays[name] for name in NAMES}, True)
    np.testing.assert_equal(loaded.to_data(), (meta, arrays))


@pytest.mark.parametrize(
    "names", ["crossing", "resting", "waiting", "short", "promised", "short promised"]
)
def test_stored_flags_come_back_from_the_states_that_they_spell(names):
    meta, arrays = pair().to_data()
    for name in names.split():
        arrays[f"walker.{name}"][1] = True
    loaded = pair()
    loaded.restore(meta, copy.deepcopy(arrays), True)
    np.testing.assert_equal(loaded.to_data()[1], arrays)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"agent.x": [1.0]}, "2 rows"),
        ({"walker.resting": [True, False], "walker.waiting": [True, False]}, "contradict"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(changes, words):
    meta, arrays = pair().to_data()
    with pytest.raises(ValueError, match=words):
        pair().restore(meta, arrays | {key: np.array(changes[key]) for key in changes}, True)


def test_no_field_is_left_out_of_a_save():
    added = {field for field, _ in _saving._WALKER_ADDED.values()}
    stored = {*_saving._WALKER.values(), *_saving._WALKER_STATES, *added}
    assert stored | _saving.FROM_GAIT == set(dtype_of(Walker).names)
    assert set(_saving._AGENT.values()) == set(dtype_of(Agent).names)
