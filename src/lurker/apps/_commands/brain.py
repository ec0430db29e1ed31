"""``lurker brain``."""

from typing import Annotated

import typer

from lurker._errors import BadValueError
from lurker.apps._output import print_document
from lurker.apps._scenario_options import Brains, importable


def brain(
    name: Annotated[str, typer.Argument(help="A preset, such as guard, or a profile's file.")],
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print a Mermaid flowchart.")] = False,
    brains: Brains = None,
) -> None:
    """Show a profile's behaviour tree or state machine."""
    from lurker.playtest._code import brains_in
    from lurker.simulation.core._brain_table import BrainTable
    from lurker.simulation.profiles._profile import named_or_loaded

    wanted = named_or_loaded(name).brain
    if wanted is None:
        raise BadValueError(
            f'{name} has no brain. Give it one with a line such as brain = "guard".'
        )
    found = BrainTable(brains_in(brains and importable(brains))).find(wanted)
    print_document(found.mermaid() if mermaid else found.text())
