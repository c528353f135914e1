"""Run GPU kernels on WebGPU, and translate between LLVM IR, SPIR-V and WGSL.

The names in `__all__` and `_RUNNING` are the whole public API. Every submodule is private.
"""

from spirula.errors import DeviceError, Diagnostic, Error, InvalidInput, KernelError, Unsupported
from spirula.gc_lock import lock as _lock

__all__ = [
    "DeviceError",
    "Diagnostic",
    "Error",
    "InvalidInput",
    "KernelError",
    "Result",
    "Unsupported",
    "check",
    "format_printf",
    "repair",
    "translate",
    "translate_many",
    "view",
]
# The module of each name that needs the extra `run`. So `import *` leaves these out.
_RUNNING = {
    "DeviceArray": "arrays",
    "Kernel": "kernel",
    "LocalMemory": "kernel",
    "Program": "program",
    "Sampler": "images",
    "to_device": "arrays",
}
__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.api import check, format_printf, repair, translate, translate_many, view
    from spirula.launch.arrays import DeviceArray as DeviceArray
    from spirula.launch.arrays import to_device as to_device
    from spirula.launch.images import Sampler as Sampler
    from spirula.launch.kernel import Kernel as Kernel
    from spirula.launch.kernel import LocalMemory as LocalMemory
    from spirula.launch.program import Program as Program
    from spirula.result import Result
else:
    # The command needs none of these, so they are imported on first use.
    def __getattr__(name):
        if name not in __all__ and name not in _RUNNING:
            raise AttributeError(f"module 'spirula' has no attribute '{name}'")
        module = f"spirula.launch.{_RUNNING[name]}" if name in _RUNNING else "spirula.api"
        try:
            with _lock:
                globals()[name] = getattr(__import__(module, fromlist=[name]), name)
        except ModuleNotFoundError as error:
            if error.name != "numpy":
                raise
            raise ImportError(f'{name} needs NumPy: pip install "spirula[run]"') from error
        return globals()[name]

    def __dir__():
        from importlib.util import find_spec  # `help` asks for each name that is listed.

        return sorted({*globals(), *__all__, *(_RUNNING if find_spec("numpy") else ())})
