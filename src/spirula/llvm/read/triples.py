"""What LLVM IR leaves to its target: a row for each machine that the readers take."""

from __future__ import annotations

from spirula.grammar.enums import StorageClass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final


class Triple:
    def __init__(
        self,
        pointer_width: int,
        storage_classes: dict[int, int],
        alloca_space: int,
        builtin_families: tuple[str, ...],
    ) -> None:
        self.pointer_width = pointer_width
        # By address space. Of several that mean one storage class, the usual one comes first.
        self.storage_classes = storage_classes
        self.alloca_space = alloca_space
        # `passes/from_llvm/builtin_calls/classify.py` has the names of each.
        self.builtin_families = builtin_families

    def address_space(self, storage_class: int) -> int:
        for space, meaning in self.storage_classes.items():
            if meaning == storage_class:
                return space
        return 0


_SPIR_SPACES: Final[dict[int, int]] = {
    0: StorageClass.Function,
    1: StorageClass.CrossWorkgroup,
    2: StorageClass.UniformConstant,
    3: StorageClass.Workgroup,
    4: StorageClass.Generic,
    5: StorageClass.CrossWorkgroup,  # The device's part of global memory,
    6: StorageClass.CrossWorkgroup,  # and the host's.
    7: StorageClass.Input,
    9: StorageClass.CodeSectionINTEL,
}
SPIR32: Final = Triple(32, _SPIR_SPACES, 0, ("llvm", "opencl"))
SPIR64: Final = Triple(64, _SPIR_SPACES, 0, ("llvm", "opencl"))

_NVPTX_SPACES: Final[dict[int, int]] = {
    0: StorageClass.Generic,
    1: StorageClass.CrossWorkgroup,
    3: StorageClass.Workgroup,
    # `__constant__` memory has generic addresses and is the host's to write. OpenCL's is neither.
    4: StorageClass.CrossWorkgroup,
    5: StorageClass.Function,
}
NVPTX64: Final = Triple(64, _NVPTX_SPACES, 0, ("llvm", "nvvm"))

# By the triple's first part.
MACHINES: Final = {
    "spir": SPIR32, "spir64": SPIR64, "spirv32": SPIR32, "spirv64": SPIR64, "nvptx64": NVPTX64,
}  # fmt: skip
