"""Translate between LLVM IR, SPIR-V and WGSL.

The names in `__all__` are the whole public API. Every submodule is private.
"""

from spirula.api import check, repair, translate, view
from spirula.errors import Diagnostic, Error, InvalidInput, Unsupported
from spirula.result import Result

__all__ = [
    "Diagnostic",
    "Error",
    "InvalidInput",
    "Result",
    "Unsupported",
    "check",
    "repair",
    "translate",
    "view",
]
__version__ = "0.1.0"
