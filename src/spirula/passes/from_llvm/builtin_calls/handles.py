"""Gives images, samplers, events, queues and pipes their types, where the input has plain pointers.

The types come from builtins' signatures and kernels' parameter names, and spread to every value
that is the same object: through calls, results, phis, selects, casts and variables.
"""

from __future__ import annotations

from spirula.builtins.mangling import Layers, type_name
from spirula.builtins.rows import HANDLES, letters
from spirula.builtins.runtime import ACCESSES, IMAGE_TYPES, OPAQUE_TYPES
from spirula.grammar import op
from spirula.grammar.enums import AccessQualifier, StorageClass
from spirula.ir.addresses import CHAINS, POINTER_CASTS, origin
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.images import constant_sampler
from spirula.passes.from_llvm.builtin_calls.lowering import Callee

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_HELP: Final = "compile with clang 17 or later, which gives these objects types of their own"


def retype_handles(module: Module, callees: list[Callee]) -> None:
    web = _Web(module)
    for function in module.functions:
        web.link_function(function)
    for callee in callees:
        _seed_builtin(web, callee)
    for entry in module.entry_points:
        _seed_kernel(web, entry.function)
    web.apply()
    for callee in callees:
        callee.types = callee.function.type.members
        _check_typed(module, callee)


def _is_plain(type: Type) -> bool:
    return type.is_pointer or type.op == op.TypeInt


class _Web:
    """Which values are the same object. A function stands for its result."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.neighbours: dict[Inst, list[Inst]] = {}
        self.types: dict[Inst, Type] = {}
        # What stands for the content of each variable.
        self.cells: dict[Inst, Inst] = {}
        # Constants are shared, so they are replaced at each use: a user, a position, and its peer.
        self.constant_uses: list[tuple[Inst, int, Inst]] = []

    def link(self, first: Inst, second: Inst) -> None:
        self.neighbours.setdefault(first, []).append(second)
        self.neighbours.setdefault(second, []).append(first)

    def link_argument(self, user: Inst, position: int, peer: Inst) -> None:
        value = user.args[position]
        if is_constant(value):
            self.constant_uses.append((user, position, peer))
        elif _is_plain(value.type):
            self.link(value, peer)

    def link_function(self, function: Function) -> None:
        for inst in function.instructions():
            if inst.op == op.FunctionCall:
                self.link_call(inst)
            elif inst.op in (op.Phi, op.Select) or inst.op in POINTER_CASTS:
                for position in range(1 if inst.op == op.Select else 0, len(inst.args)):
                    self.link_argument(inst, position, inst)
            elif inst.op == op.ReturnValue:
                self.link_argument(inst, 0, function)
            elif inst.op in (op.Load, op.Store):
                self.link_access(inst)

    def link_call(self, call: Inst) -> None:
        target = call.args[0]
        if isinstance(target, Function):
            self.link(call, target)
            for position, parameter in enumerate(target.parameters[: len(call.args) - 1]):
                self.link_argument(call, position + 1, parameter)

    def link_access(self, access: Inst) -> None:
        variable = origin(access.args[0])
        if variable.op != op.UntypedVariableKHR or not _is_plain(variable.args[0].type):
            return
        cell = self.cells.setdefault(variable, Inst(op.Nop, variable.args[0].type, []))
        if access.op == op.Load:
            self.link(access, cell)
        else:
            self.link_argument(access, 1, cell)

    def spread(self, start: Inst, type: Type | None) -> None:
        old = start.result_type if isinstance(start, Function) else start.type
        if type is None or not _is_plain(old):
            return
        pending = [start]
        while pending:
            value = pending.pop()
            known = self.types.get(value)
            if known is None:
                self.types[value] = type
                pending.extend(self.neighbours.get(value, []))
            elif known is not type:
                raise self.module.unsupported(
                    value, "a pointer is used as two kinds of object", _HELP
                )

    def apply(self) -> None:
        for value, type in self.types.items():
            if not isinstance(value, Function):
                self.retype(value, type)
        for user, position, peer in self.constant_uses:
            if peer in self.types:
                user.args[position] = self.constant(user, user.args[position], self.types[peer])
        for variable, cell in self.cells.items():
            if cell in self.types and variable.type.space == StorageClass.Function:
                variable.args = [self.module.types.operand(cell.type)]
        for function in self.module.functions:
            result = self.types.get(function, function.result_type)
            function.type = self.module.types.function(
                result, [p.type for p in function.parameters]
            )
            for inst in function.instructions():
                self.check_use(inst)
            function.follow_forwards()
            for block in function.blocks:
                block.body = [inst for inst in block.body if inst.forward is None]

    def retype(self, value: Inst, type: Type) -> None:
        value.type = type
        value.decorations = None
        if value.op in POINTER_CASTS:
            value.op = op.CopyObject
        elif value.op == op.Load:
            variable = origin(value.args[0])
            if variable.op == op.UntypedVariableKHR and len(variable.args) == 2:
                value.forward = self.constant(value, variable.args[1], type)
        elif value.op not in (op.FunctionParameter, op.FunctionCall, op.Phi, op.Select, op.Nop):
            raise self.module.unsupported(
                value, "an OpenCL object is computed from a number", _HELP
            )

    def constant(self, user: Inst, value: Inst, type: Type) -> Inst:
        bits = known_bits(value)
        if bits is not None and type.op == op.TypeSampler:
            return constant_sampler(self.module, bits)
        if origin(value).op not in (op.ConstantNull, op.Undef):
            raise self.module.unsupported(user, "an address is used as an OpenCL object", _HELP)
        has_null = type.op in (op.TypeEvent, op.TypeDeviceEvent, op.TypeQueue, op.TypeReserveId)
        constants = self.module.constants
        return constants.zero(type) if has_null else constants.undefined(type)

    def check_use(self, inst: Inst) -> None:
        if inst.op in (op.FunctionCall, op.Phi, op.Select, op.CopyObject, op.ReturnValue):
            return
        for position, value in enumerate(inst.args):
            is_stored = inst.op == op.Store and position == 1
            if value in self.types and not is_stored and not isinstance(value, Function):
                what = "offset" if inst.op in CHAINS else "used"
                raise self.module.unsupported(
                    inst, f"an OpenCL object is {what} as a pointer", _HELP
                )


def _seed_builtin(web: _Web, callee: Callee) -> None:
    module, function = web.module, callee.function
    for parameter, layers in zip(function.parameters, callee.mangled, strict=False):
        web.spread(parameter, _mangled_type(module, layers))
    values: list[Inst] = [function, *function.parameters]
    for value, letter in zip(values, letters(callee.shape), strict=False):
        if letter == "P":
            writes = "write" in callee.name or callee.name.endswith("_wo")
            access = AccessQualifier.WriteOnly if writes else AccessQualifier.ReadOnly
            web.spread(value, module.types.get(op.TypePipe, [], (access,)))
        elif letter in HANDLES and letter != "M":
            web.spread(value, module.types.get(HANDLES[letter], []))
    if callee.opcode == op.SampledImage:
        image = web.types.get(function.parameters[0], function.parameters[0].type)
        web.spread(function, module.types.get(op.TypeSampledImage, [image]))
    elif callee.opcode == op.GroupAsyncCopy:
        web.spread(function, module.types.get(op.TypeEvent, []))


def _seed_kernel(web: _Web, kernel: Function) -> None:
    for parameter, name in zip(kernel.parameters, kernel.parameter_type_names, strict=False):
        words = name.split()
        if parameter in web.types or not words:
            continue
        access = words[0] if words[0] in ACCESSES else "read_only"
        if "pipe" in words:
            web.spread(parameter, web.module.types.get(op.TypePipe, [], (ACCESSES[access],)))
        elif name.endswith("_t"):
            image = _image_type(web.module, words[-1].removesuffix("_t"), access)
            web.spread(parameter, image or _opaque_type(web.module, name))


def _check_typed(module: Module, callee: Callee) -> None:
    for letter, type in zip(letters(callee.shape), callee.types, strict=False):
        if letter in HANDLES and type.op != HANDLES[letter]:
            message = f"the name '{callee.function.name}' does not say what kind of image it takes"
            raise module.unsupported(callee.function, message, _HELP)
        if letter in "*pq" and not type.is_pointer:
            message = f"'{callee.function.name}' is given an OpenCL object where it takes a pointer"
            raise module.invalid(callee.function, message, "declare it as OpenCL C does")


def _mangled_type(module: Module, layers: Layers) -> Type | None:
    name = type_name(layers)
    # A `__spirv_` object is spelled as a pointer to its name, an `ocl_` one as the name alone.
    if layers.count("P") != (1 if name.startswith("__spirv_") else 0):
        return None
    if name.startswith("ocl_image"):
        kind, _, access = name.removeprefix("ocl_").rpartition("_")
        return _image_type(module, kind, access) or _image_type(module, name[4:], "ro")
    kind, _, form = name.partition("__void_")
    numbers = [int(word) for word in form.split("_") if word in ("0", "1", "2", "5")]
    if kind not in ("__spirv_Image", "__spirv_SampledImage") or len(numbers) != 7:
        return _opaque_type(module, name)
    image = module.types.get(op.TypeImage, [module.types.void], tuple(numbers))
    return image if kind == "__spirv_Image" else module.types.get(op.TypeSampledImage, [image])


def _image_type(module: Module, name: str, access: str) -> Type | None:
    if name not in IMAGE_TYPES or access not in ACCESSES:
        return None
    literals = (*IMAGE_TYPES[name], 0, 0, ACCESSES[access])
    return module.types.get(op.TypeImage, [module.types.void], literals)


def _opaque_type(module: Module, name: str) -> Type | None:
    for opcode, source_name, mangled_name, spirv_name in OPAQUE_TYPES:
        if name in (source_name, mangled_name, spirv_name):
            return module.types.get(opcode, [])
    return None
