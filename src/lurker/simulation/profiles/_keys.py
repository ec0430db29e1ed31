"""Checking a profile's keys, with messages that give the likely fix."""

from __future__ import annotations

import difflib
import functools
import math
import numbers
import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

import msgspec
from msgspec import inspect

from lurker._checks import text
from lurker._errors import BadValueError, suggest
from lurker.simulation.profiles._sections import SECTIONS

Settings = dict[str, Any]
"""Checked keys in metres, laid out as in a file. It need not be complete."""

UNSET = "unset"
CUSTOM = "custom"
ATTACKS = "attacks"
_MOST_ATTACKS = 256
NAMES = ("name", "brain", "team")
_LENGTHS = ("m", "m/s", "m/s²")


class FrozenTable(dict[str, Any]):
    """A dict that cannot change, since profiles are shared and hashed."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("A profile cannot be changed. Make a new one with profile.replace().")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return FrozenTable, (dict(self),)


class Key(NamedTuple):
    """What the sections declare about one key."""

    annotation: Any
    shape: inspect.Type  # without its None
    optional: bool
    unit: str
    about: str


@functools.cache
def keys_of(section: str) -> dict[str, Key]:
    """A section's keys, in the order declared."""
    keys = {}
    for field in msgspec.structs.fields(SECTIONS[section]):
        shape = inspect.type_info(field.type)
        unit = about = ""
        if isinstance(shape, inspect.Metadata):
            unit = (shape.extra or {}).get("unit", "")
            about = (shape.extra_json_schema or {}).get("description", "")
            shape = shape.type
        optional = isinstance(shape, inspect.UnionType) and shape.includes_none
        if isinstance(shape, inspect.UnionType):
            shape = next(t for t in shape.types if not isinstance(t, inspect.NoneType))
        keys[field.name] = Key(field.type, shape, optional, unit, about)
    return keys


def merged(base: Settings, changes: Settings) -> Settings:
    """``base`` with ``changes`` laid over it, key by key."""
    return base | {
        name: _overlaid(name, base.get(name, {}), value) if isinstance(value, dict) else value
        for name, value in changes.items()
    }


def _overlaid(name: str, base: Settings, changes: Settings) -> Settings:
    """A named attack is itself a table of keys. None stands for one that has been taken away."""
    if name != ATTACKS:
        return base | changes
    return base | {
        key: it if it is None else (base.get(key) or {}) | it for key, it in changes.items()
    }


def checked(given: Mapping[str, Any], units_per_metre: float = 1.0) -> Settings:
    """Settings from a file or from arguments, whose lengths are in the given units."""
    settings: Settings = {}
    for name, value in given.items():
        if name == "brain" and (value is None or value == UNSET):
            settings[name] = None
        elif name == "brain" and not isinstance(value, str):
            raise BadValueError(
                f"brain must be a brain's name, not {reprlib.repr(value)}. A tree or a machine "
                f"goes to world.spawn(brain=...), or gets a name from World(brains={{...}})."
            )
        elif name in NAMES:
            settings[name] = text(value, name)
        elif name == CUSTOM:
            table = _table(name, value)
            settings[name] = {text(k, "A custom key"): _custom(k, v) for k, v in table.items()}
        elif name == ATTACKS:
            settings[name] = _attacks(value, units_per_metre)
        elif name in SECTIONS:
            settings[name] = _section(name, value, units_per_metre)
        else:
            raise _unknown(None, name)
    return settings


def _table(name: str, value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        example = next(iter(keys_of(name))) if name in SECTIONS else "key"
        raise BadValueError(
            f"{name} is a section of keys, not {reprlib.repr(value)}. "
            f'Write [{name}] above its keys in a file, or {name}={{"{example}": ...}} in Python.'
        )
    return value


def _attacks(given: object, units_per_metre: float) -> Settings:
    if not isinstance(given, Mapping) or len(given) > _MOST_ATTACKS:
        raise BadValueError(
            f"attacks is a table of up to {_MOST_ATTACKS} attacks, not {reprlib.repr(given)}. "
            'Write [attacks.bite] above its keys in a file, or attacks={"bite": {...}} in Python.'
        )
    attacks: Settings = {}
    for name, keys in given.items():
        where = f"{ATTACKS}.{text(name, 'The name of an attack')}"
        if keys is None or (isinstance(keys, str) and keys == UNSET):
            attacks[name] = None
        elif isinstance(keys, Mapping | SECTIONS["attack"]):
            attacks[name] = _section("attack", keys, units_per_metre, where)
        else:
            raise BadValueError(
                f"{where} must be a table of an attack's keys, not {reprlib.repr(keys)}. Write "
                '[attacks.bite] in a file, or attacks={"bite": {"reach": 1}} in Python.'
            )
    return attacks


def _section(section: str, given: object, units_per_metre: float, where: str = "") -> Settings:
    if isinstance(given, SECTIONS[section]):  # Another profile's, so already in metres.
        given, units_per_metre = msgspec.structs.asdict(given), 1.0
    keys, values = keys_of(section), {}
    for name, value in _table(section, given).items():
        if name not in keys:
            raise _unknown(section, name, where)
        scale = units_per_metre if keys[name].unit in _LENGTHS else 1.0
        values[name] = _value(f"{where or section}.{name}", keys[name], value, scale)
    return values


def _unknown(section: str | None, name: object, where: str = "") -> BadValueError:
    here = [*keys_of(section)] if section else [*NAMES, *SECTIONS, ATTACKS, CUSTOM]
    homes = [f"[{other}]" for other in SECTIONS if name in keys_of(other)]
    if section and name in (*NAMES, "extends"):
        fix = "It belongs at the top, before any [section]."
    elif name == "extends":
        fix = "That is for files; in Python, call replace() on the profile to start from."
    elif section == "attack" and name == "range":
        fix = "Did you mean 'reach'?"
    elif homes:
        fix = f"It belongs under {' or '.join(homes)}."
    else:
        everywhere = {key: f"{other}.{key}" for other in SECTIONS for key in keys_of(other)}
        word = str(name).lower()
        far = difflib.get_close_matches(word, everywhere, n=1, cutoff=0.7)
        near = difflib.get_close_matches(word, here, n=1)
        fix = f"Did you mean {everywhere[far[0]]!r}?" if far and not near else suggest(name, here)
    key = f"{where or section}.{name}" if section else name
    return BadValueError(f"{key} is not a profile key. {fix}")


def _plain(value: Any, scale: float = 1.0) -> Any:
    """``value`` in metres and in Python's own types, NumPy's being welcome too."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return tuple(_plain(item, scale) for item in value)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return value if scale == 1 and isinstance(value, int) else float(value) / scale
    return value


def _value(where: str, key: Key, given: object, scale: float) -> Any:
    if key.optional and (given is None or (isinstance(given, str) and given == UNSET)):
        return None
    try:
        value = _plain(given, scale)
        if isinstance(key.shape, inspect.TupleType) and not isinstance(value, tuple):
            value = (value, value)
        elif isinstance(key.shape, inspect.VarTupleType) and isinstance(value, str):
            value = (value,)
        elif isinstance(key.shape, inspect.IntType) and isinstance(value, float):
            value = int(value) if value.is_integer() else value
        value = msgspec.convert(value, key.annotation)
    except (msgspec.ValidationError, OverflowError, RecursionError):
        unit = f" ({key.unit})" if key.unit else ""
        raise BadValueError(
            f"{where} must be {_expected(key.shape)}{unit}, not {reprlib.repr(given)}."
            f"{_hint(key.shape, given)}"
        ) from None
    if isinstance(key.shape, inspect.TupleType) and value[0] > value[1]:
        raise BadValueError(f"{where} is [least, most], but {given!r} goes down. Swap the two.")
    return FrozenTable(sorted(value.items())) if isinstance(value, dict) else value


def _expected(shape: inspect.Type) -> str:
    match shape:
        case inspect.FloatType(ge=least, le=most) | inspect.IntType(ge=least, le=most):
            kind = "a whole number" if isinstance(shape, inspect.IntType) else "a number"
            return f"{kind} from {least:g} to {most:,.0f}" if least is not None and most else kind
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType(values=choices):
            return f"one of {', '.join(map(repr, choices))}"
        case inspect.TupleType(item_types=items):
            return f"{_expected(items[0])}, or two as [least, most]"
        case inspect.VarTupleType(item_type=item):
            return f"a list, each item {_expected(item)}"
        case inspect.DictType(value_type=item):
            return f"a table of names, each with {_expected(item)}"
    return "a name in quotes"


def _hint(shape: inspect.Type, given: object) -> str:
    if isinstance(shape, inspect.VarTupleType):
        shape = shape.item_type
    if isinstance(shape, inspect.LiteralType):
        choices = [str(choice) for choice in shape.values]
        words = given if isinstance(given, list | tuple) else [given]
        wrong = [word for word in words if isinstance(word, str) and word not in choices]
        return f" {suggest(wrong[0], choices)}" if wrong else ""
    if isinstance(given, str) and not isinstance(shape, inspect.StrType | inspect.DictType):
        return " Write the bare value, without quotes or a unit."
    return ""


def _custom(key: str, given: object) -> Any:
    value = _plain(given)
    for item in value if isinstance(value, tuple) else (value,):
        if not (isinstance(item, str | int) or (isinstance(item, float) and math.isfinite(item))):
            raise BadValueError(
                f"custom.{key} must be a finite number, text, true or false, or a list of those, "
                f"not {reprlib.repr(given)}."
            )
    return value
