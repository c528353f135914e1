"""Opaque pointers: brings Kernel SPIR-V to the form that the LLVM readers give."""

from __future__ import annotations

from spirula.analysis.spec_values import is_specializable, spec_id
from spirula.grammar import op
from spirula.grammar.enums import Decoration, LinkageType, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module, follow_forwards, linkage, set_linkage
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.values import SET_BY_HOST, Inst, Type, is_non_semantic, is_variable, unpack_string
from spirula.options import Options
from spirula.passes.common.chains import is_by_value
from spirula.passes.from_llvm.builtin_calls.work_items import built_in_name
from spirula.passes.to_compute.normalize import subtract_pointers
from spirula.passes.to_compute.spec_constants import lower_spec_constants


def untype_pointers(module: Module, options: Options) -> None:
    _Untyper(module, options).run()


class _Untyper:
    """Operands are rewritten first, while they still say what they point at, and types last."""

    def __init__(self, module: Module, options: Options) -> None:
        self.module = module
        self.options = options
        self.types = module.types
        self.build = Builder(module)
        self.typed: set[Inst] = set()
        self.untyped: dict[Type, Type] = {}

    def run(self) -> None:
        module = self.module
        for inst in module.globals:
            self._rewrite_global(inst)
        lower_spec_constants(module, self.options)
        module.globals = [
            inst
            for inst in module.globals
            if is_variable(inst) or is_specializable(inst) or spec_id(inst) >= 0
        ]
        values = module.globals + module.constants.all_interned()
        for function in module.functions:
            self._rewrite_body(function)
            values += function.parameters + function.instructions()
        for inst in values:
            if inst.type.scalar.signed:
                message = "a kernel has a signed integer type"
                raise module.invalid(inst, message, "give each OpTypeInt the signedness 0")
            if any(arg.op == op.ExtInst for arg in inst.args):
                raise module.invalid(inst, "an operand is a non-semantic instruction")
            follow_forwards(inst)
            if inst not in self.typed:
                self._untype(inst)
        for function in module.functions:
            members = [self._untyped(member) for member in function.type.members]
            function.type = self.types.function(members[0], members[1:])

    def _rewrite_global(self, inst: Inst) -> None:
        if inst.op == op.ConstantFunctionPointerINTEL:  # Interned, as the LLVM readers have it.
            inst.forward = self.module.constants.get(inst.op, inst.type, inst.args, ())
        if inst.op == op.UntypedVariableKHR and not inst.args:
            message = "an untyped variable does not state what it holds, so its size is unknown"
            raise self.module.unsupported(inst, message, "give it a data type")
        built_in = inst.decoration(Decoration.BuiltIn)
        if built_in is not None:
            # Under this name, `lower_calls` turns loads of its parts into loads of the whole.
            inst.name = "__spirv_BuiltIn" + built_in_name(built_in.literals[0])
            set_linkage(inst, LinkageType.Import)
        elif inst.op == op.SpecConstantOp:
            opcode, args = self._chain(inst.literals[0], inst.args)
            inst.become(op.SpecConstantOp, args, (opcode, *inst.literals[1:]))
        elif is_variable(inst) and _is_set_by_host(inst):
            inst.flags |= SET_BY_HOST

    def _chain(self, opcode: int, args: list[Inst]) -> tuple[int, list[Inst]]:
        """Any access chain as the one kind that LLVM has; any other operation as it is."""
        first: list[Inst] = []
        if opcode in (op.AccessChain, op.InBoundsAccessChain):
            first = [self.build.u32(0)]
        elif opcode in (op.UntypedAccessChainKHR, op.UntypedInBoundsAccessChainKHR):
            return op.UntypedPtrAccessChainKHR, [*args[:2], self.build.u32(0), *args[2:]]
        elif opcode not in (op.PtrAccessChain, op.InBoundsPtrAccessChain):
            return opcode, args
        pointee = self.types.operand(args[0].type.element)
        return op.UntypedPtrAccessChainKHR, [pointee, args[0], *first, *args[1:]]

    def _rewrite_body(self, function: Function) -> None:
        build = self.build
        for parameter in function.parameters:
            if is_by_value(parameter) and parameter.type.op == op.TypePointer:
                parameter.args = [self.types.operand(parameter.type.element)]
            elif is_by_value(parameter) and not parameter.args:
                message = "a parameter is ByVal, and its type does not say of what"
                raise self.module.unsupported(function, message, "give it a typed pointer")
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                build.replacing(inst)
                if inst.op == op.CopyMemory:
                    typed = inst.args[0 if inst.args[0].type.members else 1].type
                    size = self.types.size(typed.element)
                    inst.op = op.CopyMemorySized
                    inst.args.append(build.constants.number(self.types.size_t, size))
                elif inst.op == op.PtrDiff:
                    subtract_pointers(build, inst)
                elif inst.op == op.ExtInst:
                    self._require_non_semantic(inst)
                    continue
                elif inst.op == op.SizeOf and inst.args[0].type.op == op.TypePointer:
                    size = self.types.size(inst.args[0].type.element)
                    inst.become(op.CopyObject, [build.constants.number(inst.type, size)])
                elif inst.op == op.GroupAsyncCopy:
                    inst.args[1:3] = [self._typed(pointer) for pointer in inst.args[1:3]]
                else:
                    inst.op, inst.args = self._chain(inst.op, inst.args)
                build.out.append(inst)
            block.body = build.out

    def _require_non_semantic(self, inst: Inst) -> None:
        """The instructions of `OpenCL.std` have opcodes of their own, and do not come here."""
        if not is_non_semantic(inst):
            name = unpack_string(inst.args[0].literals)
            message = f"the instructions of '{name}' are not supported in a kernel"
            raise self.module.unsupported(inst, message, "use those of OpenCL.std")

    def _typed(self, pointer: Inst) -> Inst:
        """The cast by which `lower_calls` would say what a builtin's operand points at."""
        cast = self.build.emit(op.Bitcast, pointer.type, [pointer])
        self.typed.add(cast)
        return cast

    def _untype(self, inst: Inst) -> None:
        if inst.op == op.Variable:
            inst.op = op.UntypedVariableKHR
            inst.args.insert(0, self.types.operand(inst.type.element))
        inst.type = self._untyped(inst.type)
        for position, arg in enumerate(inst.args):
            if arg.op == TYPE_OPERAND:
                inst.args[position] = self.types.operand(self._untyped(arg.type))

    def _untyped(self, type: Type) -> Type:
        if type.is_pointer:
            return self.types.untyped_pointer(type.space)
        if type not in self.untyped:
            members = [self._untyped(member) for member in type.members]
            is_same = members == type.members
            self.untyped[type] = type if is_same else self.types.with_members(type, members)
        return self.untyped[type]


def _is_set_by_host(variable: Inst) -> bool:
    """Core SPIR-V has no `externally_initialized`, so the LLVM readers write `Aliased`.

    From other producers, what a host fills is exported zeros.
    """
    if variable.decoration(Decoration.HostAccessINTEL) or variable.decoration(Decoration.Aliased):
        return True
    if linkage(variable) != LinkageType.Export or variable.decoration(Decoration.Constant):
        return False
    initializer = variable.args if variable.op == op.Variable else variable.args[1:]
    is_zeros = not initializer or initializer[0].op == op.ConstantNull
    return is_zeros and variable.type.space == StorageClass.CrossWorkgroup
