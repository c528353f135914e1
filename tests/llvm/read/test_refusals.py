"""Bad input is refused with its place, and damaged input never gets further than a refusal."""

import random

import pytest

import spirula
from llvm.read import HEADER, SAMPLER, read
from referees import tools


def body(lines):
    return f"define i32 @f(i32 %x, ptr %p, float %r) {{\n{lines}\nret i32 0\n}}"


# In each input, a caret stands before the place that the diagnostic must point at.
INVALID = [
    (body("%a = add i32 %x, ^%y"), "'%y' is not defined"),
    (body("%a = add i64 ^%x, 1"), "has the type 'i32', not 'i64'"),
    (body("%a = ^add float %r, %r"), "expected integers"),
    (body("%a = ^fadd i32 %x, %x"), "expected floats"),
    (body("%a = add i32 %x, ^1.0"), "floating-point constant cannot have the type 'i32'"),
    (body("%a = fadd float %r, ^0x3FB999999999999A"), "not exact"),
    (body("%a = fadd float %r, ^1.0e40"), "expected a number of type 'float'"),
    (body("%x = ^add i32 1, 2"), "'%x' is defined twice"),
    (body("%5 = add i32 1, 2\n%4 = ^add i32 1, 2"), "at least 6"),
    (body("%a = ^addd i32 1, 2"), "expected an instruction, but found 'addd'"),
    (body("%a = ^store i32 1, ptr %p"), "no result"),
    (body("%a = ^zext i32 %x to i8"), "'zext' cannot turn 'i32' to 'i8'"),
    (body("%a = ^bitcast ptr %p to ptr addrspace(1)"), "'bitcast' cannot turn"),
    (body("%a = ^load i32, i32 %x"), "expected a pointer"),
    (body("%a = load i32, ptr %p, align ^3"), "power of two"),
    (body("%a = ^load atomic i32, ptr %p release, align 4"), "memory ordering"),
    (body("%a = ^getelementptr { i8 }, ptr %p, i32 0, i32 %x"), "constant i32"),
    (body("%a = ^extractvalue { i8 } undef, 1"), "has no member 1"),
    (body("%a = ^shufflevector <2 x i8> undef, <2 x i8> undef, <1 x i32> <i32 4>"), "mask"),
    (body("%a = ^select i32 %x, i32 1, i32 2"), "type 'i1'"),
    (body("%a = icmp ^less i32 %x, 1"), "a comparison"),
    (body("%a = call i32 ^@g()"), "'@g' is not defined"),
    (body("%a = alloca ^%t"), "'%t' is not defined"),
    (body("%a = add i32 %b, 1\n%b = ^fneg float %r"), "was used as 'i32'"),
    (body("br label ^%b\nc:"), "the block '%b' is not defined"),
    (body("br label %b\nb: br label %b\n^b:"), "defined twice"),
    (body("a: ^br label %a\nb:"), "entry block"),
    (body("%a = add i32 1, 2\n^b:"), "terminator"),
    (body("^ret i8 0"), "type 'i32'"),
    (body("^switch i32 %x, label %b [i32 1, label %b i32 1, label %b]\nb:"), "same value"),
    (body("a: br label %b\nb: %v = ^phi i32 [1, %b]"), "each predecessor"),
    (body("a: br label %b\nb: %v = ^phi i32 [1, %a], [2, %a]"), "two different values"),
    (body("a: br label %b\nb: %u = add i32 1, 2\n%v = ^phi i32 [1, %a]"), "top of its block"),
    (body("br label %b, !llvm.loop ^!9\nb:"), "'!9' is not defined"),
    ("define void @f() ^{\nret void", "never closed"),
    ('@g = constant [1 x i8] c^"a', "never closed"),
    ("@g = global [2 x i8] ^[i8 1]", "does not have 1 members"),
    ("@g = global i8 1\n^@g = global i8 1", "defined twice"),
    ("@g = global i8 1 ^2", "a definition"),
    ("@g = global ptr ^%x", "cannot use a local value"),
    ("%t = type { [1 x ^%t] }\n@g = external global %t", "contains itself"),
    ("@g = external global ^<2 x { i8 }>", "a vector holds"),
    ("define spir_kernel i32 ^@k() { ret i32 0 }", "must return void"),
    ("^@g = global i8 1, !spirv.Decorations !{!{i32 44}}", "Alignment the wrong operands"),
    ("@g = global i8 ^\x01", "unexpected byte 0x01"),
]
# These are valid LLVM, so their bitcode must be refused in the same words.
UNSUPPORTED = [
    (body("%a = ^alloca i8, i32 %x"), "alloca of variable size"),
    (body("%a = ^va_arg ptr %p, i32"), "'va_arg'"),
    (body("^indirectbr ptr %p, [label %b]\nb:"), "'indirectbr'"),
    (body("^call void %p()"), "function pointer"),
    (body("%a = ^call i32 @f(i8 1)"), r"which is 'i32 \(i32, ptr, float\)', as 'i32 \(i8\)'"),
    (body('^call void asm "nop", ""()'), "inline assembly"),
    (body("%a = alloca ^fp128"), "fp128"),
    (body("%a = alloca ^<vscale x 2 x i8>"), "scalable vector"),
    (body("%a = alloca ^i8000"), "wider than the limit"),
    (body("%a = alloca ^ptr addrspace(77)"), "address space 77"),
    ('declare void @f(^target("other.Thing"))', "other.Thing"),
    ("declare void @v(...)\n" + body("^call void (...) @v(i8 1)"), "calling 'v'"),
    (f"declare void ^@f({', '.join(['i8'] * 1025)})", "more than 1024 parameters"),
    ("^@g = thread_local global i8 0", "thread-local"),
    ('^module asm "nop"', "module-level assembly"),
]


def refusal(marked, error_type, message):
    text = HEADER + marked
    before = text[: text.index("^")].split("\n")
    with pytest.raises(error_type, match=message) as caught:
        read(text.replace("^", ""))
    diagnostic = caught.value.diagnostics[0]
    assert (diagnostic.line, diagnostic.column) == (len(before), len(before[-1]) + 1)
    return diagnostic


@pytest.mark.parametrize(("marked", "message"), INVALID, ids=[row[1] for row in INVALID])
def test_invalid_text(marked, message):
    refusal(marked, spirula.InvalidInput, message)


@pytest.mark.parametrize(("marked", "message"), UNSUPPORTED, ids=[row[1] for row in UNSUPPORTED])
def test_unsupported(marked, message):
    in_text = refusal(marked, spirula.Unsupported, message)
    with pytest.raises(spirula.Unsupported) as caught:
        read(tools.llvm_as(HEADER + marked.replace("^", "")))
    in_bitcode = caught.value.diagnostics[0]
    assert in_text.help
    assert (in_bitcode.message, in_bitcode.help) == (in_text.message, in_text.help)
    assert in_bitcode.function == in_text.function


def test_a_cpu_target():
    text = 'target triple = "x86_64-pc-linux-gnu"\n@g = global x86_fp80 0xK0'
    for data in (text, tools.llvm_as(text)):
        with pytest.raises(spirula.Unsupported, match=r"(?s)x86_64-pc-linux-gnu.*--target=spir64"):
            read(data)


def test_nesting_is_limited():
    def chain(link, count):
        return "".join(link.format(n=n, m=n + 1) for n in range(count))

    def inputs(count):
        yield f"@g = external global {'[1 x ' * count}i8{']' * count}"
        yield f"%t{count} = type {{}}\n@g = external global %t0\n" + chain(
            "%t{n} = type {{ %t{m} }}\n", count
        )
        yield f"@g = global i64 {'sub (i64 1, i64 ' * count}ptrtoint (ptr @g to i64){')' * count}"
        yield f"@a{count} = global i8 0\n" + chain("@a{n} = alias i8, ptr @a{m}\n", count)

    for text in inputs(20):
        assert read(text).globals
    # Bitcode lists a constant after its parts where it can, and then needs no limit.
    types = list(inputs(300))[:2]
    for data in [*inputs(2000), *[tools.llvm_as(text) for text in types]]:
        with pytest.raises(spirula.Unsupported, match="nested more than"):
            read(data)


def survives(data):
    """Whether `data` is read. Anything but a refusal is a failure."""
    try:
        read(data)
    except spirula.Error as error:
        assert str(error)
        return False
    return True


def test_bitcode_that_is_cut_short():
    bitcode = tools.llvm_as(SAMPLER)
    assert not any(survives(bitcode[:length]) for length in range(0, len(bitcode), 7))


def test_bitcode_with_flipped_bits(long_run):
    bitcode = tools.llvm_as(SAMPLER)
    generator = random.Random(1)
    outcomes = set()
    for _ in range(30_000 if long_run else 200):
        damaged = bytearray(bitcode)
        for _ in range(generator.choice([1, 1, 2, 5])):
            damaged[generator.randrange(4, len(damaged))] ^= 1 << generator.randrange(8)
        outcomes.add(survives(bytes(damaged)))
    assert outcomes == {True, False}


def test_text_with_words_swapped_or_lost(long_run):
    words = SAMPLER.replace(",", " ,").replace("(", "( ").replace(")", " )").split(" ")
    generator = random.Random(2)
    outcomes = set()
    for _ in range(30_000 if long_run else 200):
        damaged = words.copy()
        at = generator.randrange(len(words))
        other = generator.choice(words)
        damaged[at] = generator.choice([other, other, "", damaged[at][:-1], f"{other} {words[at]}"])
        outcomes.add(survives(" ".join(damaged)))
    assert outcomes == {True, False}
