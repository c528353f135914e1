"""Weakens what functions promise about memory to what holds whoever wrote the module."""

from __future__ import annotations

from spirula.grammar.enums import FunctionControl
from spirula.ir.module import Module


def weaken_const_to_pure(module: Module) -> None:
    """llvm-spirv up to 15 has the two the wrong way round. Builtins are declared after this."""
    for function in module.functions:
        if function.control & FunctionControl.Const:
            function.control = function.control ^ FunctionControl.Const | FunctionControl.Pure
