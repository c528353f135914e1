"""What the target of a translation has. The route makes it, and passes read `module.target`."""

from __future__ import annotations

from spirula.options import NEWEST_VERSION


class Target:
    def __init__(
        self,
        kind: str,
        max_version: int = NEWEST_VERSION,
        extensions: set[str] | None = None,
        features: set[str] | None = None,
        sub_group_size: int = 0,
    ) -> None:
        # "opencl", "vulkan", "wgsl" or "llvm"; "spirv" for a module that stays the kind it is.
        self.kind = kind
        # The newest version of SPIR-V, and the extensions of it, that may be written.
        self.max_version = max_version
        self.extensions = set(extensions or ())
        # The words of `FEATURES` that it has natively: number types, and subgroups.
        self.features = set(features or ())
        # That of its own sub-groups, with their feature, and else the one to emulate; or 0.
        self.sub_group_size = sub_group_size

    @property
    def emulates_subgroups(self) -> bool:
        """Whether the caller has asked for that."""
        return self.sub_group_size != 0 and "subgroups" not in self.features

    @property
    def runs_shaders(self) -> bool:
        return self.kind == "vulkan" or self.kind == "wgsl"
