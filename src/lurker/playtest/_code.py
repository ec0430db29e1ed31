"""The user's own bots and brains: finding them by name, and telling when they have changed."""

from __future__ import annotations

import functools
import hashlib
import importlib
import inspect
import pickle
import reprlib
from collections.abc import Mapping
from typing import Any

from lurker._errors import BadValueError, suggest
from lurker.brains import Node
from lurker.brains._brain import Brain

Brains = Mapping[str, Node] | str | None


def imported(reference: str, what: str) -> Any:
    """What ``module:name`` refers to. Only an argument can ask for this, and never a file."""
    module_name, _, name = reference.rpartition(":")
    if not all(part.isidentifier() for part in (*module_name.split("."), name)):
        raise BadValueError(f"{what} must be module:name, as in my_game:mine, not {reference!r}.")
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        raise BadValueError(
            f"{what} {reference!r} cannot be imported: {error}. Run from the folder that holds "
            "it, or add that to PYTHONPATH. Each worker of a cluster needs it too."
        ) from None
    except Exception as error:
        raise BadValueError(f"{what} {reference!r} cannot be imported: {error!r}.") from error
    if not hasattr(module, name):
        public = [each for each in vars(module) if not each.startswith("_")]
        raise BadValueError(f"{module_name} has no {name!r}. {suggest(name, public)}")
    return getattr(module, name)


def brains_in(brains: Brains) -> Mapping[str, Node] | None:
    """The table of brains, given itself or its ``module:name``."""
    found = imported(brains, "brains") if isinstance(brains, str) else brains
    if isinstance(brains, str) and isinstance(found, Node):
        return {brains.rpartition(":")[2]: found}
    if found is not None and not (
        isinstance(found, Mapping) and all(isinstance(each, Node) for each in found.values())
    ):
        raise BadValueError(
            f"brains must be a dict from names to trees or machines, not {reprlib.repr(found)}."
        )
    return found


def brains_digest(brains: Brains) -> str:
    """A hash of the brains' structure, and of their module's source if they are given by name."""
    shapes = sorted((name, Brain(root).digest) for name, root in (brains_in(brains) or {}).items())
    module = importlib.import_module(brains.rpartition(":")[0]) if isinstance(brains, str) else None
    return _hashed(shapes, _source(module))


def code_digest(thing: Any) -> str:
    """A hash of a callable's name, module source and code, and of the values that it carries."""
    if isinstance(thing, functools.partial):
        return _hashed(code_digest(thing.func), _values(thing.args, thing.keywords))
    if inspect.ismethod(thing):
        return _hashed(code_digest(thing.__func__), _values(thing.__self__))
    if inspect.isfunction(thing):
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        constants = [each for each in thing.__code__.co_consts if not inspect.iscode(each)]
        carried = _values(*cells, thing.__defaults__, thing.__kwdefaults__)
        words = sorted(repr(sorted(c, key=repr) if type(c) is frozenset else c) for c in constants)
        own = thing.__code__.co_code, thing.__code__.co_names, words, carried
        return _hashed(thing.__qualname__, _source(inspect.getmodule(thing)), own)
    if inspect.isclass(thing):
        methods = [code_digest(each) for each in vars(thing).values() if inspect.isfunction(each)]
        return _hashed(thing.__qualname__, _source(inspect.getmodule(thing)), methods)
    return _hashed(code_digest(type(thing)), _values(thing))


def _values(*values: object) -> list[bytes | str]:
    """Each value pickled. Failing that its repr, whose address makes it count as changed."""
    found: list[bytes | str] = []
    for value in values:
        try:
            found.append(pickle.dumps(value))
        except (pickle.PicklingError, TypeError, AttributeError):
            found.append(repr(value))
    return found


def _source(module: Any) -> str:
    try:
        return inspect.getsource(module)
    except (OSError, TypeError):
        return ""


def _hashed(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()
