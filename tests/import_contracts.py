"""A contract for import-linter: which modules may be in an import cycle, and how many."""

from importlinter import Contract, ContractCheck, fields, output


def cycles(graph):
    """The strongly connected sets of more than one module, type-only imports included."""
    found, placed = [], set()
    for module in sorted(graph.modules):
        if module not in placed:
            ring = graph.find_upstream_modules(module) & graph.find_downstream_modules(module)
            placed |= ring
            found += [sorted({module, *ring})] if ring - {module} else []
    return found


class Cycles(Contract):
    only_in = fields.StringField()
    most = fields.IntegerField(minimum=2)

    def check(self, graph, verbose):
        broken = [
            cycle
            for cycle in cycles(graph)
            if len(cycle) > self.most or not all(m.startswith(f"{self.only_in}.") for m in cycle)
        ]
        return ContractCheck(kept=not broken, metadata={"cycles": broken})

    def render_broken_contract(self, check):
        for cycle in check.metadata["cycles"]:
            output.print_error(f"A cycle of {len(cycle)} modules: {', '.join(cycle)}")
