"""Lurker's public surface, as lines that must stay true. Run this to add what is new."""

import enum
import functools
import importlib
import inspect
import re
import sys
import typing
from pathlib import Path
from unittest import mock

import msgspec
import typer
from support import ROOT

import lurker
from lurker import debug, playtest
from lurker.apps._cli import build
from lurker.apps._demo._scenes import NAMES as SCENES
from lurker.apps._level_options import SIDE_VIEW
from lurker.playtest import _keys, _scenario_file
from lurker.simulation.profiles._files import preset_texts
from lurker.simulation.profiles._keys import ATTACKS, CUSTOM, NAMES
from lurker.simulation.profiles._sections import SECTIONS

KEPT = Path(__file__).with_name("public_surface.txt")
SCENARIO = ROOT / "tests" / "playtest" / "scenarios" / "format-1.toml"
WITH_A_DIRECTOR = ROOT / "tests" / "kept" / "0.2.0" / "ambush.toml"
ENGINES = [f"engines.{name}" for name in ("pygame", "arcade", "panda3d", "ursina")]
MODULES = [
    "lurker",
    *(f"lurker.{name}" for name in ("brains", "enemies", "tactics", "debug", *ENGINES, "playtest")),
]
MADE_BY_USERS = {
    *("World", "Profile", "Marker", "Footsteps", "Scenario", "Query"),
    *("Recording", "View", "Dot", "Fan", "Label", "Line"),
}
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
    """Handles and results come from Lurker, so how they are made is private, and they can grow."""
    return kind.__name__ in MADE_BY_USERS or issubclass(kind, lurker.Event)


def shown(value):
    """A default as it would be written, the same on every Python."""
    if isinstance(value, tuple) and "cones" in value:
        return "..."  # Later versions may draw more layers.
    plain = value is None or isinstance(value, str | int | float | tuple)
    return repr(value) if plain and "0x" not in repr(value) else "..."


def annotated(owner, annotation):
    """What the names in an annotation stand for, and the text in it if it is a Literal."""
    text, scope = str(annotation), vars(sys.modules[owner.__module__])
    found = [scope[word] for word in re.findall(r"\w+", text) if word in scope]
    for inside in re.findall(r"Literal\[(.*?)\]", text):
        found += re.findall(r"['\"](\w+)", inside)
    for each in found.copy():
        found += choices(each)
    return found


def choices(alias):
    """The values of each Literal within a type."""
    parts = typing.get_args(alias)
    if typing.get_origin(alias) is typing.Literal:
        return parts
    return [each for part in parts for each in choices(part)]


def choice_facts(name, owner, annotation):
    return (f"{name} may be {each!r}" for each in annotated(owner, annotation) if type(each) is str)


def results(kind):
    """For each member of a class: its name, where it is written, and its value's annotation."""
    for base in filter(is_ours, kind.__mro__):
        fields = inspect.get_annotations(base).items()
        yield from ((key, base, each) for key, each in fields if key[0] != "_")
    for key, member in members(kind).items():
        if function := getattr(member, "fget", getattr(member, "func", member)):
            yield key, function, function.__annotations__.get("return")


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
        yield from choice_facts(f"{name}({each.name})", function, each.annotation)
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
    for key, owner, annotation in results(kind):
        yield from choice_facts(f"{name}.{key}", owner, annotation)
    for key, member in members(kind).items():
        if inspect.isfunction(member):
            yield from call_facts(f"{name}.{key}", member)
        else:
            yield f"{name}.{key}"
            if getattr(member, "fset", None):
                yield f"{name}.{key} can be set"


def command_facts():
    yield from (f"$ lurker {each.opts[0]}" for each in typer.main.get_command(build()).params)
    for name, command in typer.main.get_command(build()).commands.items():
        yield f"$ lurker {name}"
        for place, each in enumerate(command.params):
            need = " (required)" if each.required else f" (default {shown(each.default)})"
            if each.param_type_name == "argument":
                yield f"$ lurker {name} takes argument {place + 1}{need}"
            elif not each.hidden:
                yield from (
                    f"$ lurker {name} {flag}{need}" for flag in (*each.opts, *each.secondary_opts)
                )


def profile_facts():
    yield from (f"preset {name}" for name in preset_texts())
    yield from (f"profile key {name}" for name in (*NAMES, ATTACKS, CUSTOM))
    for name, section in SECTIONS.items():
        for field in msgspec.structs.fields(section):
            unit = re.search(r"'unit': '([^']+)'", str(field.type))
            yield f"profile key {name}.{field.name}{f' in {unit[1]}' if unit else ''}"
            yield f"profile key {name}.{field.name} defaults to {shown(field.default)}"
            yield from choice_facts(f"profile key {name}.{field.name}", section, field.type)


def scenario_facts():
    """The keys that each table would accept, found while files with every table are read."""
    with (
        mock.patch.object(_keys, "check_names", wraps=_keys.check_names) as check,
        mock.patch.object(_scenario_file, "check_names", check),
    ):
        playtest.Scenario.load(SCENARIO)
        playtest.Scenario.load(WITH_A_DIRECTOR)
    for _, where, checks in (call.args for call in check.call_args_list):
        table = re.sub(r"\[\d+\]", "", where)
        keys = (key for key in checks if key not in SIDE_VIEW)  # Those are read only to be refused.
        yield from (f"scenario key {table}{'.' if table else ''}{key}" for key in keys)


def json_facts(name, data):
    if isinstance(data, dict):
        for key, value in data.items():
            yield f"{name}.{key}"
            yield from json_facts(f"{name}.{key}", value)
    elif isinstance(data, list) and data:
        yield from json_facts(f"{name}[]", data[0])


def report_facts():
    scenario = playtest.Scenario.load(SCENARIO)
    yield from json_facts("audit JSON ", playtest.audit(scenario, seconds=1).to_dict())
    # The player is shot at once, so that every part of a run is filled in.
    deadly = {"sight.angle": 360, "sight.range": 30, "player.latest_entry": 0}
    deadly |= {"attack.ranged": True, "attack.reach": 30, "attack.damage": 500}
    swept = playtest.sweep(scenario.vary(deadly), "rush", runs=1, seconds=3, workers=1)
    yield from json_facts("playtest JSON ", swept.to_dict())


def other_facts():
    yield from (f"scene {name}" for name in SCENES)
    yield from (f"layer {name}" for name in debug.LAYERS)
    yield from (f"default layer {name}" for name in debug.DEFAULT_LAYERS)
    for file in Path(lurker.__file__).parent.rglob("*.py"):
        names = re.findall(r'"(LURKER_[A-Z_]+)"', file.read_text("utf-8"))
        yield from (f"environment variable {name}" for name in names)


@functools.cache
def facts():
    found = {*command_facts(), *profile_facts(), *scenario_facts(), *report_facts(), *other_facts()}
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
