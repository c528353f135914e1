"""SPIR-V to the structured IR, as text."""

from __future__ import annotations

from spirula.ir.body_printer import print_tree
from spirula.ir.module import Module
from spirula.options import Options
from spirula.passes.common.entry import keep_entry_point
from spirula.passes.structurize.structurizer import structurize


def translate(module: Module, options: Options) -> str:
    keep_entry_point(module, options.entry)
    structurize(module)
    return print_tree(module)
