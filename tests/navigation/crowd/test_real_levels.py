"""A short run of the benchmark's walk about real 3D levels."""

import pytest
from support import ROOT
from walking import walker

import lurker


@pytest.mark.parametrize("name", ["dungeon.obj", "zdm2.glb"])
@pytest.mark.parametrize("radius", [0.3, 0.6])
def test_140_enemies_get_about(data, name, radius, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from roaming import roam

    profile = walker(radius, 3.5).replace(body={"height": 2.0, "climb": 0.8})
    outcome = roam(lurker.load_level(data / "meshes" / name), profile, 140, 60)
    assert outcome.goals > 140
    assert outcome.prompt >= 0.99
    assert outcome.most_stuck < 0.01
    assert outcome.off_mesh == outcome.off_ground == 0
