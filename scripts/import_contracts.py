"""import-linter's contracts, extended to the Cython modules that it cannot see, for pyproject.toml."""

import re
from pathlib import Path
from typing import Any

from grimp import ImportGraph
from importlinter import ContractCheck
from importlinter.contracts.acyclic_siblings import AcyclicSiblingsContract
from importlinter.contracts.layers import LayersContract

PACKAGE = Path("c45ens")
IMPORT = re.compile(r"\s*(?:from (c45ens[\w.]*) c?import|c?import (c45ens[\w.]*))")


def module_name(path: Path) -> str:
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")


def with_cython(graph: ImportGraph) -> ImportGraph:
    """Add the Cython modules to the graph, with every import and cimport that starts or ends at one."""
    sources = [path for suffix in ("py", "pyx", "pxd") for path in PACKAGE.rglob(f"*.{suffix}")]
    compiled = {module_name(path) for path in sources if path.suffix != ".py"}
    for module in compiled:
        graph.add_module(module)
    for path in sources:
        importer = module_name(path)
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
            found = IMPORT.match(line)
            if not found:
                continue
            imported = found[1] or found[2]
            if compiled & {importer, imported}:
                graph.add_import(importer=importer, imported=imported, line_number=number, line_contents=line)
    return graph


class Layers(LayersContract):
    def check(self, graph: ImportGraph, verbose: bool, **kwargs: Any) -> ContractCheck:
        return super().check(with_cython(graph), verbose, **kwargs)


class NoCycles(AcyclicSiblingsContract):
    def check(self, graph: ImportGraph, verbose: bool, **kwargs: Any) -> ContractCheck:
        return super().check(with_cython(graph), verbose, **kwargs)
