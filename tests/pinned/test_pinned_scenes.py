"""Nothing changes how a game goes by accident."""

import pytest
from pinned import trace
from pinned.scenes import SCENES, play


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_goes_bit_for_bit_as_pinned(name):
    played = play(name)
    assert set(played.kinds) >= SCENES[name][1], "it no longer shows what it is there for"
    found = trace.difference(name, played)
    if found and trace.arithmetic() != trace.pinned_arithmetic():
        # A last bit soon grows into another game, so all that holds here is that it repeats.
        again = play(name)
        assert (again.seconds, again.fingerprints) == (played.seconds, played.fingerprints)
        pytest.skip(f"pinned on {trace.pinned_arithmetic()}, and this is {trace.arithmetic()}")
    assert not found, f"{name}: {found} If that is meant, run: python tests/pin.py --renew"
