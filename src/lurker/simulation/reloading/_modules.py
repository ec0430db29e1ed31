"""Running a game's modules of brains again, with a way back."""

from __future__ import annotations

import importlib
import linecache
import os
import reprlib
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

from lurker._errors import BadValueError, BrainError, suggest
from lurker._storage import MEGABYTE, Stamps, read_bytes
from lurker.brains import Node
from lurker.brains._brain import Brain
from lurker.simulation.core._brain_table import BrainTable

Reference: TypeAlias = ModuleType | str | os.PathLike[str]

_LARGEST_FILE = 16 * MEGABYTE
_MOST_VERSIONS = 16  # to go back through, besides the first
# What the import system puts in a module, as against what its source does.
_IMPORTED = ("name", "file", "cached", "loader", "package", "path", "spec", "builtins")


class Version(NamedTuple):
    """The modules' globals, and the world's brains that came from them."""

    namespaces: list[dict[str, Any]]
    brains: dict[str, Brain]


class _Place(NamedTuple):
    """Where a brain lives: in a global, or under a key of one."""

    module: ModuleType
    name: str
    key: object = None


class BrainModules:
    """The modules run again in their own namespaces, so that the game's ``ai.X`` is new too."""

    def __init__(self, table: BrainTable, references: Iterable[Reference]) -> None:
        self._table = table
        found = [_found(each) for each in references]
        self._modules = list(dict.fromkeys(module for module, _ in found))
        self._files = [str(module.__file__) for module in self._modules]
        self._named = [_Place(module, name) for module, name in found if name]
        self._places: dict[str, _Place] = {}
        self._earlier: list[Version] = []
        self.stamps = Stamps()
        with self.stamps.taking():
            self._sources()
        for place in self._named:
            _brains_at(place)
        self._find_places()

    @property
    def names(self) -> str:
        """The files' names."""
        return ", ".join(os.path.basename(file) for file in self._files)

    def run_again(self) -> dict[str, Brain]:
        """The brains that the files now make. If that raises, the modules are as they were."""
        self._find_places()
        before = [dict(vars(module)) for module in self._modules]
        try:
            with self.stamps.taking():
                sources = self._sources()
            linecache.checkcache()
            for module, file, source in zip(self._modules, self._files, sources, strict=True):
                _run(module, file, source)
            brains = {name: Brain(root) for name, root in self._roots().items()}
        except BaseException:
            self._restore(before)
            raise
        self._earlier.append(Version(before, self._table.own()))
        del self._earlier[1:-_MOST_VERSIONS]
        return brains

    def go_back(self) -> dict[str, Brain]:
        """Undo the latest edit, and return the brains from before it."""
        version = self._earlier.pop()
        self._restore(version.namespaces)
        return version.brains

    def are_to_blame(self, error: BrainError) -> bool:
        """Whether an error may come of an edit: it passed through these files, or no game code."""
        frames = [frame for frame, _ in traceback.walk_tb((error.__cause__ or error).__traceback__)]
        ours = all(str(each.f_globals.get("__name__")).startswith("lurker.") for each in frames)
        edited = any(each.f_code.co_filename in self._files for each in frames)
        return bool(self._earlier) and (edited or ours)

    def located(self, error: BaseException) -> str:
        """An error, led by the innermost line of these files that it passed through."""
        if isinstance(error, SyntaxError) and error.filename:
            return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}."
        lines = [
            f"{frame.f_code.co_filename}, line {line}"
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename in self._files
        ]
        where = lines[-1] if lines else ", ".join(self._files)
        return f"{where}: {type(error).__name__}: {str(error).rstrip('.')}."

    def _sources(self) -> list[bytes]:
        # Not by the loader, whose cached bytecode misses an edit made within the same second.
        return [read_bytes(file, _LARGEST_FILE) for file in self._files]

    def _restore(self, namespaces: list[dict[str, Any]]) -> None:
        for module, namespace in zip(self._modules, namespaces, strict=True):
            vars(module).clear()
            vars(module).update(namespace)

    def _find_places(self) -> None:
        """Note where the world's brains live. A dict's entry of the same name counts first."""
        every = [pair for module in self._modules for pair in _nodes_in(module)]
        for name, brain in self._table.own().items():
            if places := [place for place, root in every if root is brain.root]:
                self._places[name] = max(places, key=lambda it: (it.key == name, it.name == name))

    def _roots(self) -> dict[str, Node]:
        # A dict that the world's brains came from may have new entries too.
        tables = [it._replace(key=None) for name, it in self._places.items() if it.key == name]
        roots: dict[str, Node] = {}
        for place in dict.fromkeys([*tables, *self._named]):
            roots |= _brains_at(place)
        now = dict(pair for module in self._modules for pair in _nodes_in(module))
        for name, place in self._places.items():
            if place in now:
                roots[name] = now[place]
            elif name not in roots:
                entry = "" if place.key is None else f"[{place.key!r}]"
                raise BadValueError(f"{place.name}{entry} was a brain of this world's, and is gone")
        return roots


def _run(module: ModuleType, file: str, source: bytes) -> None:
    code = compile(source, file, "exec", dont_inherit=True)
    kept = {f"__{name}__" for name in _IMPORTED}
    for name, value in list(vars(module).items()):
        is_submodule = sys.modules.get(f"{module.__name__}.{name}", kept) is value
        if name not in kept and not is_submodule:
            delattr(module, name)
    exec(code, vars(module))


def _nodes_in(module: ModuleType) -> Iterator[tuple[_Place, Node]]:
    for name, value in vars(module).items():
        entries = value.items() if isinstance(value, Mapping) else [(None, value)]
        for key, each in entries:
            if isinstance(each, Node):
                yield _Place(module, name, key), each


def _brains_at(place: _Place) -> Mapping[str, Node]:
    """The brains in a global: a dict of them, a function that makes that, or a single one."""
    module, name, _ = place
    if name not in vars(module):
        public = [each for each in vars(module) if not each.startswith("_")]
        raise BadValueError(f"{module.__name__} has no {name!r}. {suggest(name, public)}")
    value = vars(module)[name]
    if isinstance(value, Node):
        return {name: value}
    value = value() if callable(value) else value
    if not (isinstance(value, Mapping) and all(isinstance(it, Node) for it in value.values())):
        raise BadValueError(
            f"{name} must be a dict from names to trees or machines, not {reprlib.repr(value)}."
        )
    return value


def _found(reference: Reference) -> tuple[ModuleType, str]:
    """The module that a reference names, and the global after its colon, if any."""
    if isinstance(reference, ModuleType):
        module, name = reference, ""
    elif isinstance(reference, str | os.PathLike):
        where, colon, name = os.fspath(reference).rpartition(":")
        if not (colon and name.isidentifier()):  # The colon may be a drive's.
            where, name = os.fspath(reference), ""
        module = _loaded_from(where) if where.endswith(".py") else _imported(where)
    else:
        raise BadValueError(
            "brains must be the module that makes them, or its name as in 'ai:BRAINS', "
            f"not {reprlib.repr(reference)}."
        )
    if module.__name__ == "__main__":
        raise BadValueError(
            "The main script cannot be reloaded, as that would start the game again. "
            "Move the brains to a module of their own."
        )
    if not str(getattr(module, "__file__", None)).endswith(".py"):
        raise BadValueError(f"The module {module.__name__} has no source file to watch.")
    return module, name


def _imported(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except (ImportError, TypeError, ValueError) as error:
        raise BadValueError(f"The module of brains {name!r} cannot be imported: {error}.") from None


def _loaded_from(file: str) -> ModuleType:
    path = Path(file).resolve()
    for module in list(sys.modules.values()):
        source = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        if source and os.path.basename(source) == path.name and Path(source).resolve() == path:
            return module
    raise BadValueError(f"{file}: the game has not imported this file. Import it first.")
