"""Stored names are explicit, and a save that lacks one is refused, not loaded in part."""

import copy

import pytest
from pinned.brains import BRAINS
from support import ROOT

import lurker
from lurker._jit import dtype_of
from lurker.senses._exposure import AwarenessEntry
from lurker.senses._tables import MemoryRecord, Presence, Watcher
from lurker.simulation.api._world import world_from_bytes
from lurker.simulation.saving import _archive
from lurker.simulation.systems.awareness._system import STORED_ENTRY
from lurker.simulation.systems.perception import _stored

KEPT = ROOT / "tests" / "kept" / "0.1.0" / "2d.lurker"
# An enemy need have no brain, nor be striking. Other keys of these are the game's or a profile's.
OPTIONAL = {"brain", "swing"}
NOT_NAMES = {"blackboard", "blackboards", "mind", "profiles", "level", "mesh", "events", "mail"}


@pytest.fixture(scope="module")
def kept():
    meta, arrays = _archive.unpack(KEPT.read_bytes(), "kept")
    for name in ("format", "version", "arrays"):
        del meta[name]
    return meta, arrays, BRAINS


def opens(meta, arrays, brains, monkeypatch):
    monkeypatch.setattr("lurker.simulation.saving.unpack", lambda *_: (meta, arrays))
    try:
        world_from_bytes(b"", "save", brains)
    except lurker.BadFileError:
        return False
    return True


def paths(data, at=()):
    """The path to each name. The first item of a list stands for the rest."""
    if isinstance(data, list) and data:
        yield from paths(data[0], (*at, 0))
    for name, inside in data.items() if isinstance(data, dict) else ():
        if not name.startswith("$"):
            yield from [] if name in OPTIONAL else [(*at, name)]
            yield from () if name in NOT_NAMES else paths(inside, (*at, name))


def test_a_save_that_lacks_any_array_is_refused(kept, monkeypatch):
    meta, arrays, brains = kept
    assert opens(meta, arrays, brains, monkeypatch)
    names = [name for name in arrays if not name.startswith(("meshes/", "level/"))]
    assert len(names) > 130
    tolerated = [
        name
        for name in names
        if opens(meta, {k: v for k, v in arrays.items() if k != name}, brains, monkeypatch)
    ]
    assert tolerated == []


def test_a_save_that_lacks_any_name_is_refused(kept, monkeypatch):
    meta, arrays, brains = kept
    tolerated = []
    for *way, name in paths(meta):
        holder = damaged = copy.deepcopy(meta)
        for step in way:
            holder = holder[step]
        del holder[name]
        if opens(damaged, arrays, brains, monkeypatch):
            tolerated.append((*way, name))
    assert tolerated == []


def test_the_error_names_what_is_missing(kept, tmp_path):
    meta, arrays, brains = kept
    renamed = {name.replace("traces/tick", "traces/when"): each for name, each in arrays.items()}
    (path := tmp_path / "renamed.lurker").write_bytes(_archive.pack(meta, renamed))
    with pytest.raises(lurker.BadFileError, match="lacks 'traces/tick'"):
        lurker.World.load(path, brains=brains)


def test_every_field_of_the_senses_is_stored_or_derived():
    for table, record in (("watchers", Watcher), ("traces", MemoryRecord), ("presences", Presence)):
        derived = {name.split("/")[1] for name in _stored.DERIVED if name.startswith(table)}
        assert {*_stored.COLUMNS[table].values(), *derived} == set(dtype_of(record).names)
    assert set(STORED_ENTRY.values()) == set(dtype_of(AwarenessEntry).names)
