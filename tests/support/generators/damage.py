"""Seeded damage to the control flow of SPIR-V assembly, as faulty compilers do it.

No kind in `HARMLESS` changes what the module would compute if its merges were ignored.
"""

import random


def _labels(lines):
    return [line.split()[0] for line in lines if line.endswith("OpLabel")]


def _where(lines, *opcodes):
    return [at for at, line in enumerate(lines) if any(name in line for name in opcodes)]


def _merges(lines):
    return _where(lines, "OpLoopMerge", "OpSelectionMerge")


def _set_word(lines, at, position, word):
    words = lines[at].split()
    words[position] = word
    lines[at] = " ".join(words)


def shared(chance, lines):
    first, second = chance.sample(_merges(lines), 2)
    _set_word(lines, first, 1, lines[second].split()[1])


def missing(chance, lines):
    del lines[chance.choice(_merges(lines))]


def all_missing(_chance, lines):
    for at in reversed(_merges(lines)):
        del lines[at]


def wrong_merge(chance, lines):
    _set_word(lines, chance.choice(_merges(lines)), 1, chance.choice(_labels(lines)))


def wrong_continue(chance, lines):
    _set_word(lines, chance.choice(_where(lines, "OpLoopMerge")), 2, chance.choice(_labels(lines)))


def swapped_operands(chance, lines):
    at = chance.choice(_where(lines, "OpLoopMerge"))
    opcode, merge, again, control = lines[at].split()
    lines[at] = f"{opcode} {again} {merge} {control}"


def swapped_merges(chance, lines):
    first, second = chance.sample(_merges(lines), 2)
    mine, theirs = lines[first].split()[1], lines[second].split()[1]
    _set_word(lines, first, 1, theirs)
    _set_word(lines, second, 1, mine)


def misplaced(chance, lines):
    at = chance.choice([at for at in _merges(lines) if not lines[at - 1].endswith("OpLabel")])
    lines[at - 1], lines[at] = lines[at], lines[at - 1]


def stray(chance, lines):
    at = chance.choice(_where(lines, "OpBranch", "OpSwitch"))
    merge, again = chance.choices(_labels(lines), k=2)
    kinds = [f"OpSelectionMerge {merge} None", f"OpLoopMerge {merge} {again} None"]
    lines.insert(at, chance.choice(kinds))


def repeated_predecessor(chance, lines):
    at = chance.choice(_where(lines, "OpPhi"))
    lines[at] = " ".join([lines[at], *lines[at].split()[-2:]])


def block_order(chance, lines):
    starts = [*_where(lines, "OpLabel"), *_where(lines, "OpFunctionEnd")]
    first, moved = sorted(chance.sample(range(1, len(starts) - 1), 2))
    block = lines[starts[moved] : starts[moved + 1]]
    del lines[starts[moved] : starts[moved + 1]]
    lines[starts[first] : starts[first]] = block


def case_order(chance, lines):
    at = chance.choice(_where(lines, "OpSwitch"))
    words = lines[at].split()
    cases = [" ".join(words[start : start + 2]) for start in range(3, len(words), 2)]
    chance.shuffle(cases)
    lines[at] = " ".join(words[:3] + cases)


def redirected(chance, lines):
    at = chance.choice(_where(lines, "OpBranch", "OpSwitch"))
    if len(lines[at].split()) > 1:
        _set_word(lines, at, -1, chance.choice(_labels(lines)))


HARMLESS = [
    shared, missing, all_missing, wrong_merge, wrong_continue, swapped_operands, swapped_merges,
    misplaced, stray, repeated_predecessor, block_order, case_order,
]  # fmt: skip


def damage(assembly, seed, kinds=HARMLESS):
    """Return the assembly after one to three kinds of damage, and their names."""
    chance = random.Random(seed)
    lines = [line.strip() for line in assembly.splitlines()]
    done = []
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        for kind in chance.sample(kinds, len(kinds)):
            try:
                kind(chance, lines)
            except (IndexError, ValueError):  # The module has nothing for it to damage.
                continue
            done.append(kind.__name__)
            break
    return "\n".join(lines) + "\n", done


def without_values(assembly):
    """The same graph with no computation in it, so that its edges can change freely."""
    head, start, body = assembly.partition("%b0 = OpLabel\n")
    kept = []
    for words in map(str.split, body.splitlines()):
        if words[0] in ("OpBranchConditional", "OpSwitch"):
            words[1] = "%zero" if words[0] == "OpSwitch" else "%yes"
        if words[-1] == "OpLabel" or (words[0].startswith("Op") and words[0] != "OpStore"):
            kept.append(" ".join(words))
    head = head.replace("%zero = ", "%yes = OpConstantTrue %bool\n%zero = ")
    return head + start + "\n".join(kept) + "\n"
