"""Translate between LLVM IR, SPIR-V and WGSL.

The names in `__all__` are the whole public API. Every submodule is private.
"""

from spirula.api import translate
from spirula.errors import Diagnostic, Error, InvalidInput, Unsupported
from spirula.result import Result

__all__ = ["Diagnostic", "Error", "InvalidInput", "Result", "Unsupported", "translate"]
__version__ = "0.1.0"
