"""The capabilities, extensions and version that a module needs, gathered as it is written.

A need is a row of the grammar. Choices among its alternatives wait until `resolve`, when all that
the module needs anyway is known. `unstated` adds the needs that the grammar does not give.
"""

from __future__ import annotations

from spirula.grammar.enums import BuiltIn, Capability
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS
from spirula.ir.module import Module
from spirula.ir.opcodes import is_extended
from spirula.ir.target import Target
from spirula.ir.values import Inst
from spirula.options import OLDEST_VERSION, version_name
from spirula.spirv.shapes import enumerant_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from spirula.grammar.table import Row

# Every vertex shader declares these, and needs their capabilities only if it uses them.
_DECLARED_FREELY: Final = (BuiltIn.ClipDistance, BuiltIn.CullDistance)


class _Need:
    """Something that the module has, which `at` was the first to bring."""

    def __init__(self, what: str, row: Row, at: Inst | None) -> None:
        self.what = what
        self.version = row[2]
        self.capabilities = row[3]
        self.extensions = row[4]
        self.at = at


class Requirements:
    def __init__(self, module: Module, target: Target) -> None:
        self.module = module
        # The instruction being written, which any refusal names.
        self.at: Inst | None = None
        # Whether an enumerant that the grammar lacks is let through.
        self.is_lenient = False
        # These three are final after `resolve`.
        self.version: i64 = max(OLDEST_VERSION, min(module.version, target.max_version))
        self.capabilities: list[int] = []
        self.extensions = list(dict.fromkeys(module.extensions))
        self._target = target
        self._needs: list[_Need] = []
        self._seen: set[str] = set()
        self._enumerants: dict[str, dict[int, list[Row]]] = {}
        # The declared capabilities and those that they imply.
        self._enabled: set[int] = set()

    def allows(self, extension: str) -> bool:
        return extension in self._target.extensions or extension in self.extensions

    def refusal(self, message: str, help: str) -> Exception:
        if self.at is None:
            return self.module.source.unsupported(0, message, help)
        return self.module.unsupported(self.at, message, help)

    def add(self, what: str, row: Row) -> None:
        if what not in self._seen:
            self._seen.add(what)
            self._needs.append(_Need(what, row, self.at))

    def opcode(self, opcode: i64) -> None:
        row = INSTRUCTIONS[opcode]
        self.add(row[0] if is_extended(opcode) else f"Op{row[0]}", row)

    def enumerant(self, kind: str, value: int) -> list[Row]:
        """Need a value or each bit of a mask, and return their rows."""
        known = self._enumerants.setdefault(kind, {})
        rows = known.get(value)
        if rows is None:
            rows = enumerant_rows(kind, value)
            if rows is None and self.is_lenient:
                return []
            if rows is None:
                raise self.refusal(f"SPIR-V has no {kind} {value}", "use one that it defines")
            known[value] = rows
            if kind != "BuiltIn" or value not in _DECLARED_FREELY:
                for row in rows:
                    self.add(f"the {kind} {row[0]}", row)
        return rows

    def capability(self, what: str, *alternatives: int) -> None:
        self.add(what, ("", "", OLDEST_VERSION, alternatives, ()))

    def newer(self, what: str, version: int, *extensions: str) -> None:
        """Need a version (0 for none), or else one of these extensions."""
        self.add(what, ("", "", version, (), extensions))

    def resolve(self) -> None:
        """Choose among the alternatives, or refuse what the target does not allow."""
        needs = list(self._needs)
        for capability in self.module.capabilities:
            self._declare(capability, None)
        for need in needs:
            if len(need.capabilities) == 1:
                self._choose_capability(need)
                # Drivers look for a capability itself, and not for one that implies it.
                if need.capabilities[0] != Capability.Matrix:
                    self._declare(need.capabilities[0], need)
        for need in needs:
            if len(need.capabilities) > 1:
                self._choose_capability(need)
        # An extension is not worth declaring for what the final version has anyway.
        for need in self._needs:
            if need.version > self.version and not self._allowed_extension(need):
                self._raise_version(need)
        for need in self._needs:
            if need.extensions and not 0 < need.version <= self.version:
                self._choose_extension(need)

    def use_extension(self, extension: str) -> None:
        if extension not in self.extensions:
            self.extensions.append(extension)

    def _choose_capability(self, need: _Need) -> None:
        if not self._enabled.isdisjoint(need.capabilities):
            return
        foreign = Capability.Shader if self.module.is_kernel else Capability.Kernel
        fitting = [one for one in need.capabilities if foreign not in _implied(one)]
        if not fitting:
            self.at = need.at
            kind = "Kernel" if self.module.is_kernel else "Shader"
            message = f"{need.what} is not available in a {kind} module"
            raise self.refusal(message, "express it with other operations")
        best = fitting[0]
        for capability in fitting:
            if self._cost(capability) < self._cost(best):
                best = capability
        self._declare(best, need)

    def _cost(self, capability: int) -> int:
        """0 if an allowed version has it, 1 if an allowed extension does, and otherwise 2."""
        row = ENUMERANTS["Capability"][capability]
        if 0 < row[2] <= self._target.max_version:
            return 0
        return 1 if self._allowed_extension(_Need("", row, None)) else 2

    def _declare(self, capability: int, cause: _Need | None) -> None:
        if capability in self.capabilities:
            return
        row = ENUMERANTS["Capability"][capability]
        self.capabilities.append(capability)
        self._enabled.update(_implied(capability))
        if cause is None:
            self._needs.append(_Need(f"the capability {row[0]}", row, None))
        else:
            self._needs.append(_Need(cause.what, row, cause.at))

    def _allowed_extension(self, need: _Need) -> str:
        for extension in need.extensions:
            if extension in self.extensions:
                return extension
        for extension in need.extensions:
            if extension in self._target.extensions:
                return extension
        return ""

    def _raise_version(self, need: _Need) -> None:
        if need.version > self._target.max_version:
            self.at = need.at
            wanted = version_name(need.version)
            limit = version_name(self._target.max_version)
            help = f"pass --spirv-version {wanted}"
            if need.extensions:
                help += f", or --extension {need.extensions[-1]}"
            raise self.refusal(f"{need.what} needs SPIR-V {wanted}, but the limit is {limit}", help)
        self.version = need.version

    def _choose_extension(self, need: _Need) -> None:
        extension = self._allowed_extension(need)
        if not extension:
            self.at = need.at
            extension = need.extensions[-1]
            message = f"{need.what} needs the extension {extension}"
            raise self.refusal(message, f"pass --extension {extension}, if the consumer has it")
        self.use_extension(extension)


def _implied(capability: int) -> list[int]:
    """The capability, and all that declaring it declares too."""
    found = [capability]
    for member in found:
        found.extend(ENUMERANTS["Capability"][member][3])
    return found
