"""Image and sampler arguments become variables, whose types follow from what the kernel does."""

from __future__ import annotations

from spirula.builtins.webgpu import FORMATS
from spirula.grammar import op
from spirula.grammar.enums import AccessQualifier, Dim, ImageFormat, ImageOperands, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.images import (
    ACCESS,
    ARRAYED,
    AS_STORAGE,
    DEPTH,
    DIM,
    FORMAT,
    MULTISAMPLED,
    WITH_SAMPLER,
    is_handle,
    is_image_operation,
)
from spirula.ir.module import Function
from spirula.ir.printer import opcode_name
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import Helper, new_variable, retype
from spirula.passes.to_compute.interface.kernels import IMAGE, SAMPLER, Argument, Interface, Kernel
from spirula.passes.to_compute.interface.sampling import (
    LINEAR,
    NEAREST,
    Sampling,
    fetch,
    may_have_border,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ACCESSES: Final = (op.ImageSampleExplicitLod, op.ImageRead, op.ImageWrite)
_SIZE_QUERIES: Final = (op.ImageQuerySize, op.ImageQuerySizeLod)
_WIDEST: Final = ("rgba32float", "rgba32uint", "rgba32sint")


def lower_images(interface: Interface) -> None:
    unmatched = set(interface.options.image_formats)
    for kernel in interface.kernels:
        _Images(interface, kernel, unmatched).run()
    if unmatched:
        message = f"--image-format names '{min(unmatched)}', which is no image of a kernel"
        help = "give the argument's position, counted from 0"
        raise interface.module.source.unsupported(0, message, help)


def drop_guessed_formats(interface: Interface) -> None:
    """Vulkan would not notice an image of another format, and can do without being told one."""
    module = interface.module
    for kernel in interface.kernels:
        for argument in kernel.arguments:
            variable = argument.variable
            if argument.kind == IMAGE and variable and not _format_keys(interface, argument):
                image = variable.type.element
                form = (*image.literals[:FORMAT], ImageFormat.Unknown, *image.literals[ACCESS:])
                unformatted = module.types.get(op.TypeImage, image.members, form)
                retype(module, variable, StorageClass.UniformConstant, unformatted)


def _format_keys(interface: Interface, argument: Argument) -> list[str]:
    """The names by which the caller has given an image's format."""
    keys = (argument.source_name, str(argument.position))
    return [key for key in keys if key in interface.options.image_formats]


def _choice_of_format(argument: Argument) -> str:
    return f"choose it with --image-format {argument.position}=FORMAT"


def _with_alpha_in_use(function: Function) -> set[Inst]:
    """The values of which the fourth lane may be looked at."""
    found: set[Inst] = set()
    for inst in function.instructions():
        if inst.op == op.VectorShuffle:
            starts = (0, inst.args[0].type.count)
            found.update([inst.args[n] for n in (0, 1) if starts[n] + 3 in inst.literals])
        elif inst.op != op.CompositeExtract or inst.literals[0] == 3:
            found.update(inst.args)
    return found


class _Images(Builder):
    def __init__(self, interface: Interface, kernel: Kernel, unmatched: set[str]) -> None:
        super().__init__(interface.module)
        self._interface = interface
        self._kernel = kernel
        self._unmatched = unmatched
        self._function = kernel.entry.function
        self._arguments = {
            each.parameter: each for each in kernel.arguments if each.kind in (IMAGE, SAMPLER)
        }
        self._texels: dict[Argument, Type] = {}
        # The first access to each image of integers that does not say their sign.
        self._signless: dict[Argument, Inst] = {}
        # The formats that the caller gave.
        self._formats: dict[Argument, int] = {}
        self._alpha_in_use: set[Inst] = set()
        self._variables: dict[Argument, Inst] = {}
        self._readers: dict[tuple[Inst, Inst, Inst, Type], Function] = {}

    def run(self) -> None:
        if not self._arguments:
            return
        for inst in self._function.instructions():
            if inst.op in _ACCESSES:
                self._note_texel(inst)
        self._alpha_in_use = _with_alpha_in_use(self._function)
        for argument in self._arguments.values():
            self._declare(argument)
        for block in self._function.blocks:
            self.out = []
            for inst in block.body:
                if is_image_operation(inst):
                    self.replacing(inst)
                    inst.forward = self._lower(inst)
                elif not is_handle(inst.type):
                    self.out.append(inst)
            block.body = self.out
            block.phis = [phi for phi in block.phis if not is_handle(phi.type)]
        self._function.follow_forwards()

    def _argument(self, inst: Inst, handle: Inst) -> Argument:
        while handle.op in (op.SampledImage, op.Image, op.CopyObject):
            handle = handle.args[0]
        if handle not in self._arguments:
            message = "a shader cannot choose an image or a sampler at run time"
            raise self.module.unsupported(inst, message, "branch around the operation instead")
        return self._arguments[handle]

    def _note_texel(self, inst: Inst) -> None:
        argument = self._argument(inst, inst.args[0])
        mask = inst.literals[0] if inst.literals else 0
        scalar = (inst.args[2] if inst.op == op.ImageWrite else inst).type.scalar
        if scalar.op == op.TypeFloat:
            texel = self.types.f32
        elif mask & (ImageOperands.SignExtend | ImageOperands.ZeroExtend):
            texel = self.types.i32 if mask & ImageOperands.SignExtend else self.types.u32
        else:
            self._signless.setdefault(argument, inst)
            return
        if self._texels.setdefault(argument, texel) is not texel:
            message = f"the image '{argument.name}' is used with two types of texel"
            raise self.module.unsupported(inst, message, "pass one image for each type")

    def _declare(self, argument: Argument) -> None:
        type = argument.parameter.type
        if argument.kind == IMAGE:
            type = self._image_type(argument)
        space = StorageClass.UniformConstant
        variable = new_variable(self.module, space, type, argument.name, self._function)
        argument.variable = self._variables[argument] = variable
        self.module.globals.append(variable)

    def _image_type(self, argument: Argument) -> Type:
        form = argument.parameter.type.literals
        is_special = form[DEPTH] == 1 or form[ARRAYED] or form[MULTISAMPLED]
        if is_special or form[DIM] not in (Dim.Dim2D, Dim.Dim3D):
            message = f"the image '{argument.name}' is neither an image2d_t nor an image3d_t"
            raise self.module.unsupported(self._function, message, "use one of those, or a buffer")
        format = self._format(argument)
        texel = self._texel_of(format)
        shape = (form[DIM], 0, 0, 0)
        access = form[ACCESS] if len(form) > ACCESS else AccessQualifier.ReadOnly
        if access == AccessQualifier.ReadOnly:
            literals = (*shape, WITH_SAMPLER, ImageFormat.Unknown)
            return self.types.get(op.TypeImage, [texel], literals)
        if argument not in self._formats and self._interface.module.target.kind == "wgsl":
            name = FORMATS[format][0]
            message = f"the written image '{argument.name}' must have the format {name}"
            self.module.warn(self._function, message, _choice_of_format(argument))
        return self.types.get(op.TypeImage, [texel], (*shape, AS_STORAGE, format, access))

    def _format(self, argument: Argument) -> int:
        """The one that the caller gave, or else the widest that has the kernel's texels."""
        fitting = {
            row[0]: format for format, row in FORMATS.items() if self._fits(argument, format)
        }
        if not fitting:
            message = f"the image '{argument.name}' is used with two types of texel"
            raise self.module.unsupported(self._function, message, "pass one image for each type")
        keys = _format_keys(self._interface, argument)
        self._unmatched.difference_update(keys)
        if not keys:
            if argument in self._signless and argument not in self._texels:
                self._guess_sign(argument)
            return next(fitting[name] for name in _WIDEST if name in fitting)
        name = self._interface.options.image_formats[keys[0]]
        if name not in fitting:
            message = f"the image '{argument.name}' cannot have the format '{name}'"
            raise self.module.unsupported(self._function, message, f"use: {', '.join(fitting)}")
        self._formats[argument] = fitting[name]
        return fitting[name]

    def _fits(self, argument: Argument, format: int) -> bool:
        texel = self._texel_of(format)
        is_ruled_out = argument in self._signless and texel.op == op.TypeFloat
        return self._texels.get(argument, texel) is texel and not is_ruled_out

    def _guess_sign(self, argument: Argument) -> None:
        """WebGPU refuses to bind an image of the other sign, and Vulkan does not."""
        access, help = self._signless[argument], _choice_of_format(argument)
        message = f"the input does not say whether '{argument.name}' is signed: it is unsigned"
        if self._interface.module.target.kind == "wgsl":
            self.module.warn(access, message, help)
        else:
            self.module.lose(access, "image-format", message, help)

    def _texel_of(self, format: int) -> Type:
        name = FORMATS[format][0]
        if name.endswith("int"):
            return self.types.i32 if name.endswith("sint") else self.types.u32
        return self.types.f32

    def _lower(self, inst: Inst) -> Inst:
        """The value that stands for the operation."""
        image = self._variables[self._argument(inst, inst.args[0])]
        type = image.type.element
        is_storage = len(type.literals) > ACCESS
        dimensions = 3 if type.literals[DIM] == Dim.Dim3D else 2
        if inst.op in _SIZE_QUERIES:
            opcode = op.ImageQuerySize if is_storage else op.ImageQuerySizeLod
            level = [] if is_storage else [self.u32(0)]
            sizes = self.types.vector(self.types.u32, dimensions)
            return self._converted(self.emit(opcode, sizes, [self.load(image), *level]), inst.type)
        self._refuse_the_rest(inst)
        at = inst.args[1]
        if at.type.lanes > dimensions:
            short = self.types.vector(at.type.scalar, dimensions)
            at = self.emit(op.VectorShuffle, short, [at, at], tuple(range(dimensions)))
        texel = self.types.vector(type.element, 4)
        if inst.op == op.ImageWrite and not is_storage:
            raise self.module.invalid(inst, "this writes to a read_only image", "say write_only")
        if type.literals[ACCESS:] == (AccessQualifier.WriteOnly,) and inst.op != op.ImageWrite:
            raise self.module.invalid(inst, "this reads a write_only image", "say read_write")
        if inst.op == op.ImageWrite:
            value = self._converted(inst.args[2], texel)
            return self.emit(op.ImageWrite, inst.type, [self.load(image), at, value])
        if inst.op == op.ImageSampleExplicitLod:
            if is_storage:
                message = "only a read_only image can be read through a sampler"
                raise self.module.invalid(inst, message, "leave the sampler out")
            value = self.emit(op.FunctionCall, texel, [self._reader(inst, image, at), at])
        elif is_storage:
            value = self.emit(op.ImageRead, texel, [self.load(image), at])
        else:
            value = fetch(self, image, at)
        return self._converted(value, inst.type)

    def _refuse_the_rest(self, inst: Inst) -> None:
        if inst.op not in _ACCESSES:
            message = f"a shader cannot do Op{opcode_name(inst.op)} on an image"
            raise self.module.unsupported(inst, message, "pass the answer as an argument")
        if (inst.args[2] if inst.op == op.ImageWrite else inst).type.lanes != 4:
            message = "this reads or writes a texel that is not a vector of 4"
            raise self.module.unsupported(inst, message, "use all four components")
        levels = inst.args[3 if inst.op == op.ImageWrite else 2 :]
        if any(level is not self.constants.zero(level.type) for level in levels):
            message = "a kernel's image has only one level here"
            raise self.module.unsupported(inst, message, "pass each level as an image of its own")

    def _converted(self, value: Inst, type: Type) -> Inst:
        if value.type.scalar.width == type.scalar.width:
            return self.bitcast(value, type)
        return self.emit(
            op.FConvert if type.scalar.op == op.TypeFloat else op.UConvert, type, [value]
        )

    def _reader(self, inst: Inst, image: Inst, at: Inst) -> Function:
        """The function that reads this image through the operation's sampler."""
        pair = inst.args[0]
        handle = pair.args[1] if pair.op == op.SampledImage else pair
        if handle.op == op.ConstantSampler:
            addressing, is_normalized, is_linear = handle.literals
            bits = addressing << 1 | is_normalized | (LINEAR if is_linear else NEAREST)
            self._kernel.constant_samplers.add(bits)
            flags = self.u32(bits)
        else:
            argument = self._argument(inst, handle)
            assert argument.override is not None
            flags = argument.override
        is_seen = may_have_border(flags) and inst in self._alpha_in_use
        alpha = self._border_alpha(self._argument(inst, pair)) if is_seen else self.u32(0)
        key = (image, flags, alpha, at.type)
        if key not in self._readers:
            texel = self.types.vector(image.type.element.element, 4)
            helper = Helper(self, f"read_{image.name}", texel)
            block = helper.begin()
            coordinate = helper.take(self.make(op.FunctionParameter, at.type, []), "at")
            sampling = Sampling(helper.builder, image, flags, alpha, at.type.count)
            helper.leave(block, sampling.read(coordinate))
            self._readers[key] = helper.function
        return self._readers[key]

    def _border_alpha(self, image: Argument) -> Inst:
        """It is 1 if the format has no alpha, which a shader cannot tell from an opaque image."""
        if image in self._formats:
            has_alpha = FORMATS[self._formats[image]][0].startswith(("rgba", "rgb10a"))
            return self.u32(0 if has_alpha else 1)
        if image.border_alpha is None:
            image.border_alpha = self._interface.add_override(f"{image.name}_border_alpha", 0)
        return image.border_alpha
