"""Lurker's public surface, as lines that must stay true. Run this to add what is new to the list."""

import dataclasses
import enum
import functools
import importlib
import inspect
import re
from pathlib import Path

import msgspec
import typer

import lurker
from lurker.apps._cli import build
from lurker.simulation._profile_files import preset_texts
from lurker.simulation._sections import SECTIONS

KEPT = Path(__file__).with_name("public_surface.txt")
ENGINES = [f"engines.{name}" for name in ("pygame", "arcade", "panda3d", "ursina")]
MODULES = [
    "lurker",
    *(f"lurker.{name}" for name in ("brains", "enemies", "debug", *ENGINES, "playtest")),
]
PROPERTIES = (property, functools.cached_property)
OPERATORS = {
    "__enter__",
    "__len__",
    "__getitem__",
    "__iter__",
    "__call__",
    "__invert__",
    "__and__",
    "__or__",
}


def exported(module_name):
    module = importlib.import_module(module_name)
    return {name: getattr(module, name) for name in module.__all__}


def is_ours(kind):
    return kind.__module__.startswith("lurker")


def members(kind):
    """A class's public methods and properties, and None for each plain field; the bases' first."""
    found = {}
    for base in filter(is_ours, reversed(kind.__mro__)):
        found |= dict.fromkeys(inspect.get_annotations(base))
        for name, member in vars(base).items():
            member = getattr(member, "__func__", member)
            if inspect.isfunction(member) or isinstance(member, PROPERTIES):
                found[name] = member
    return {name: each for name, each in found.items() if name[0] != "_" or name in OPERATORS}


def parameters(function):
    given = inspect.signature(function).parameters.values()
    return [each for each in given if each.name not in ("self", "cls")]


def is_made_by_users(kind):
    """Handles and results come from Lurker, so how they are made is private."""
    by_name = kind.__name__ in ("World", "Profile") or kind.__module__.startswith(
        ("lurker.debug", "lurker.playtest")
    )
    return dataclasses.is_dataclass(kind) or (by_name and kind.__name__ not in ("Recorder",))


def shown(value):
    """A default as it would be written, the same on every Python."""
    plain = value is None or isinstance(value, str | int | float | tuple)
    return repr(value) if plain and "0x" not in repr(value) else "..."


def call_facts(name, function):
    required = []
    for place, each in enumerate(parameters(function)):
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind)
        if stars:
            yield f"{name} takes {stars}arguments"
            continue
        default = "" if each.default is each.empty else f"={shown(each.default)}"
        required += [] if default else [each.name]
        position = "" if each.kind is each.KEYWORD_ONLY else f" as argument {place + 1}"
        yield f"{name} takes {each.name}{default}{position}"
    yield f"{name} needs only ({', '.join(required)})"


def class_facts(name, kind):
    for base in kind.__mro__[1:-1]:
        if base.__name__ in lurker.__all__ or base.__module__ == "builtins":
            yield f"{name} is a {base.__name__}"
    if issubclass(kind, enum.Enum):
        yield from (f"{name}.{each.name} is {each.value!r}" for each in kind)
        return
    if is_made_by_users(kind):
        yield from call_facts(name, kind)
    for key, member in members(kind).items():
        if inspect.isfunction(member):
            yield from call_facts(f"{name}.{key}", member)
        else:
            yield f"{name}.{key}"
            if getattr(member, "fset", None):
                yield f"{name}.{key} can be set"


def command_facts():
    for name, command in typer.main.get_command(build()).commands.items():
        yield f"$ lurker {name}"
        for place, each in enumerate(command.params):
            need = " (required)" if each.required else ""
            if each.param_type_name == "argument":
                yield f"$ lurker {name} takes argument {place + 1}{need}"
            else:
                yield from (
                    f"$ lurker {name} {flag}{need}" for flag in (*each.opts, *each.secondary_opts)
                )


def profile_facts():
    yield from (f"preset {name}" for name in preset_texts())
    for name, section in SECTIONS.items():
        for field in msgspec.structs.fields(section):
            unit = re.search(r"'unit': '([^']+)'", str(field.type))
            yield f"profile key {name}.{field.name}{f' in {unit[1]}' if unit else ''}"


def facts():
    found = {*command_facts(), *profile_facts()}
    for module in MODULES:
        for key, value in exported(module).items():
            found.add(name := f"{module}.{key}")
            if inspect.isclass(value):
                found.update(class_facts(name, value))
            elif inspect.isfunction(value):
                found.update(call_facts(name, value))
    return found


def kept():
    return set(KEPT.read_text("utf-8").splitlines()) if KEPT.exists() else set()


if __name__ == "__main__":
    KEPT.write_text(
        "".join(f"{line}\n" for line in sorted(kept() | facts())), "utf-8", newline="\n"
    )
