"""The API reference, made from the docstrings. Run this to write it."""

import enum
import inspect
import re
import textwrap

import surface
from support import ROOT

PAGE = ROOT / "docs" / "reference.md"
HEAD = """# API reference

Every public name, from its docstring. For profile keys run `lurker profile guard`, and for a
command's flags `lurker COMMAND --help`.
"""


def markdown(doc):
    """A docstring's sections become lists, and its examples become blocks."""
    blocks = []
    for block in re.split(r"\n\n(?! )", inspect.cleandoc(doc or "")):
        title, _, rest = block.partition("\n")
        if title in ("Args:", "Attributes:", "Raises:", "Returns:"):
            entries = re.split(r"\n(?! )", textwrap.dedent(rest))
            lead = "Raises " if title == "Raises:" else ""
            lines = (re.sub(r"^([\w*, ]+):", r"`\1`:", " ".join(each.split())) for each in entries)
            blocks.append("\n".join(f"- {lead}{line}" for line in lines))
        elif "::\n" in block:
            text, code = block.split("::\n", 1)
            blocks += [f"{text}:"] if text.strip() else []
            blocks.append(f"```python skip\n{textwrap.dedent(code).strip()}\n```")
        else:
            blocks.append(f"```pycon\n{block}\n```" if block.startswith(">>>") else block)
    return re.sub(r"(?<!`)``(?!`)", "`", "\n\n".join(blocks))


def call(function):
    parts, starred = [], False
    for each in surface.parameters(function):
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        if each.kind is each.KEYWORD_ONLY and not starred:
            parts.append("*")
        starred |= bool(stars) or each.kind is each.KEYWORD_ONLY
        default = "" if each.default is each.empty else f"={surface.shown(each.default)}"
        parts.append(f"{stars}{each.name}{default}")
    return f"({', '.join(parts)})"


def class_entry(name, kind):
    is_enum = issubclass(kind, enum.Enum)
    made = call(kind) if not is_enum and surface.is_made_by_users(kind) else ""
    yield f"### {name}"
    if made:
        yield f"`{name}{made}`"
    yield markdown(kind.__doc__)
    if is_enum:
        yield ", ".join(f"`{each.name}` = `{each.value!r}`" for each in kind)
        return
    for key, member in surface.members(kind).items():
        if member is None or key.startswith("_"):
            continue
        settable = " (settable)" if getattr(member, "fset", None) else ""
        yield f"**`{key}{call(member) if inspect.isfunction(member) else ''}`**{settable}: {markdown(member.__doc__)}"


def text():
    parts = [HEAD.strip()]
    for module in surface.MODULES:
        parts.append(f"## {module}")
        for name, value in surface.exported(module).items():
            if inspect.isclass(value):
                parts += class_entry(name, value)
            elif inspect.isfunction(value):
                parts += [f"### {name}", f"`{name}{call(value)}`", markdown(value.__doc__)]
            else:
                parts += [f"### {name}", markdown(getattr(value, "__dict__", {}).get("__doc__"))]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8", newline="\n")
