"""Translate between LLVM IR, SPIR-V and WGSL.

The names in `__all__` are the whole public API. Every submodule is private.
"""

from spirula.errors import Diagnostic, Error, InvalidInput, Unsupported
from spirula.gc_lock import lock as _lock

__all__ = [
    "Diagnostic",
    "Error",
    "InvalidInput",
    "Result",
    "Unsupported",
    "check",
    "repair",
    "translate",
    "translate_many",
    "view",
]
__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.api import check, repair, translate, translate_many, view
    from spirula.result import Result
else:
    # The command needs none of these, so they are imported on first use.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'spirula' has no attribute '{name}'")
        with _lock:
            from spirula import api

        globals()[name] = getattr(api, name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
