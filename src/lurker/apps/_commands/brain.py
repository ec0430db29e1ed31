"""``lurker brain``."""

from typing import Annotated

import typer

from lurker._errors import BadValueError


def brain(
    name: Annotated[str, typer.Argument(help="A preset, such as guard, or a profile's file.")],
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print a Mermaid flowchart.")] = False,
) -> None:
    """Show a preset's behaviour tree or state machine."""
    from lurker.simulation._profile import named_or_loaded
    from lurker.simulation._registry import presets

    found = presets().get(named_or_loaded(name).brain or "")
    if found is None:
        raise BadValueError(
            f"{name} does not use a preset's brain. To see one of your own, print() it in Python."
        )
    print(found.mermaid() if mermaid else found.text())
