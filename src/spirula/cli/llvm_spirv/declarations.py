"""The flags that are about what a SPIR-V input declares: its needs and specialization constants."""

from __future__ import annotations

from spirula.cli.arguments import Arguments, UsageError
from spirula.cli.llvm_spirv.flags import is_on
from spirula.errors import printable
from spirula.grammar.operands import ENUMERANTS
from spirula.input import formats
from spirula.input.source import Source
from spirula.options import SPIRV_VERSIONS, version_name
from spirula.spirv.binary import to_bytes
from spirula.spirv.read.survey import SpecConstant, Survey

_TYPES = ("i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64")


def describe(arguments: Arguments, name: str, data: bytes) -> str:
    """Other programs parse these lines, so they are llvm-spirv's to the letter."""
    survey = _survey(name, data)
    lines = []
    if is_on(arguments, "spec-const-info"):
        count = len(survey.spec_constants)
        lines.append(f"Number of scalar specialization constants in the module = {count}")
        lines += [
            f"Spec const id = {each.id}, size in bytes = {_size(each.width)}, type = {_type(each)}"
            for each in survey.spec_constants
        ]
    if is_on(arguments, "spirv-print-report"):
        lines += _report(survey)
    return "\n".join(map(printable, lines))


def admit(arguments: Arguments, choices: list[tuple[str, bool]], name: str, data: bytes) -> bytes:
    """The input of `-r` with its constants set, unless the flags forbid what it needs."""
    survey = _survey(name, data)
    newest = arguments.last("spirv-max-version")
    if newest is not None and survey.version > SPIRV_VERSIONS[newest]:
        message = f"the module is SPIR-V {version_name(survey.version)}, newer than {newest}"
        raise survey.source.unsupported(0, message, "raise --spirv-max-version")
    for extension in survey.extensions:
        verdicts = [is_allowed for chosen, is_allowed in choices if chosen in (extension, "all")]
        if verdicts and not verdicts[-1]:
            message = f"the module uses {extension}, which --spirv-ext forbids"
            raise survey.source.unsupported(0, message, f"add +{extension}")
    settings = " ".join(arguments.every("spec-const")).split()
    by_id: dict[int, list[SpecConstant]] = {}
    for constant in survey.spec_constants:
        by_id.setdefault(constant.id, []).append(constant)
    for setting in settings:
        _specialize(survey, by_id, setting)
    return to_bytes(survey.words) if settings else data


def _survey(name: str, data: bytes) -> Survey:
    source, format = formats.identify(name, data)
    if format == formats.SPIRV_ASSEMBLY:
        from spirula.spirv.text.assembler import assemble

        source = Source(name, assemble(source), False)
    return Survey(source)


def _report(survey: Survey) -> list[str]:
    lines = [
        "SPIR-V module report:",
        f" Version: {version_name(survey.version)}",
        f" Memory model: {_enumerant('MemoryModel', survey.memory_model)}",
        f" Addressing model: {_enumerant('AddressingModel', survey.addressing)}",
    ]
    capabilities = [_enumerant("Capability", each) for each in survey.capabilities]
    for plural, singular, names in [
        ("capabilities", "Capability", capabilities),
        ("extensions", "Extension", survey.extensions),
        ("extended instruction sets", "Extended Instruction Set", survey.instruction_sets),
    ]:
        lines.append(f" Number of {plural}: {len(names)}")
        lines += [f"  {singular}: {name}" for name in names]
    return lines


def _enumerant(kind: str, value: int) -> str:
    row = ENUMERANTS[kind].get(value)
    return str(value) if row is None else row[0]


def _size(width: int) -> int:
    return (width + 7) // 8


def _type(constant: SpecConstant) -> str:
    return f"{'f' if constant.is_float else 'i'}{constant.width}"


def _specialize(survey: Survey, by_id: dict[int, list[SpecConstant]], setting: str) -> None:
    """Only the sizes must agree: an OpenCL runtime gives every value as an integer's bits."""
    id, type, value = [*setting.split(":", 2), "", ""][:3]
    if not (id.isdecimal() and len(id) <= 10 and type in _TYPES and value):
        types = ", ".join(_TYPES)
        raise UsageError(f"--spec-const takes ID:TYPE:VALUE ({types}), not '{setting}'")
    width = int(type[1:])
    try:
        bits = _float_bits(value, width) if type[0] == "f" else int(value)
    except (ValueError, OverflowError):
        bits = -1
    if not 0 <= bits < 1 << width:
        unsigned = "" if type[0] == "f" else ", in unsigned decimal"
        raise UsageError(f"--spec-const {setting}: '{value}' is not an {type}{unsigned}")
    help = "--spec-const-info lists the constants"
    if int(id) not in by_id:
        raise survey.source.unsupported(0, f"there is no specialization constant {id}", help)
    for constant in by_id[int(id)]:
        if _size(constant.width) != _size(width):
            message = f"specialization constant {id} is an {_type(constant)}, not an {type}"
            raise survey.source.unsupported(0, message, help)
        survey.set_default(constant, bits)


def _float_bits(value: str, width: int) -> int:
    """A hexadecimal value is the float's bits."""
    import struct

    if value[:2].lower() == "0x":
        return int(value, 16)
    packed = struct.pack({16: "<e", 32: "<f", 64: "<d"}[width], float(value))
    return int.from_bytes(packed, "little")
