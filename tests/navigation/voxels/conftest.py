import pytest


@pytest.fixture(autouse=True)
def fresh_bakes(monkeypatch):
    """A stored bake would hide a fault in the code under test."""
    monkeypatch.setenv("LURKER_BAKE_CACHE", "0")
