"""Judge the block-for-block promise, from LLVM's text and from what spirv-dis prints.

Blocks are matched by name, so every block of the input must have a plain one.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from referees import flow, tools
from referees.outcomes import Wrong

NAME = r"[-\w.$]+"
CONTROLS = {"enable": "Unroll", "full": "Unroll", "disable": "DontUnroll"}


@dataclass
class Function:
    graph: dict = field(default_factory=dict)
    opcodes: dict = field(default_factory=dict)  # Each block's opcodes, in order.
    homes: dict = field(default_factory=dict)  # The block that defines each value.
    uses: list = field(default_factory=list)  # (value, block); a phi's is in its predecessor.
    hints: dict = field(default_factory=dict)  # The loop control of each hinted header.
    merges: dict = field(default_factory=dict)  # Each header's (merge block, continue target).

    def escapes(self):
        """Return the uses outside a loop of values defined in it: none in loop-closed form."""
        alive = flow.live(self.graph)
        return [
            (value, block)
            for loop in flow.loops(self.graph).values()
            for value, block in self.uses
            if self.homes.get(value) in loop and block in alive and block not in loop
        ]


def read_llvm(text):
    """Return the functions that a module defines, by name."""
    nodes = dict(re.findall(r"^(!\d+) = (?:distinct )?!\{(.*)\}$", text, re.MULTILINE))
    text = re.sub(r"\n\s+(i\d+ -?\d+, label|\])", r" \1", re.sub(r";.*", "", text))
    text = re.sub(rf'([%@\n])"({NAME})"', r"\1\2", text)  # LLVM quotes names that hold a `$`.
    bodies = re.findall(rf"^define [^@]*@({NAME})[^\n]*\n(.*?)^\}}", text, re.MULTILINE | re.DOTALL)
    return {name: _read_llvm_body(body, nodes) for name, body in bodies}


def _read_llvm_body(body, nodes):
    function, controls = Function(), {}
    for block, lines in re.findall(rf"^({NAME}): *\n((?: .*\n)+)", body, re.MULTILINE):
        function.graph[block] = re.findall(rf"label %({NAME})", lines)
        function.opcodes[block] = []
        for value, opcode, rest in re.findall(
            rf"^ +(?:%({NAME}) = )?(\w+)(.*)", lines, re.MULTILINE
        ):
            function.opcodes[block].append(opcode)
            if value:
                function.homes[value] = block
            if opcode == "phi":
                function.uses += re.findall(rf"\[ %({NAME}), %({NAME}) \]", rest)
            else:
                function.uses += [(used, block) for used in re.findall(rf"%({NAME})", rest)]
        if loop := re.search(r"!llvm\.loop (!\d+)", lines):
            controls[block] = _control(loop[1], nodes)
    for header, latches in flow.latches(function.graph).items():
        if control := controls.get(latches[0]):
            function.hints[header] = control
    return function


def _control(loop, nodes):
    properties = " ".join(nodes.get(node, "") for node in nodes[loop].split(", "))
    if count := re.search(r'"llvm\.loop\.unroll\.count", i32 (\d+)', properties):
        return f"PartialCount {count[1]}"
    hint = re.search(r'"llvm\.loop\.unroll\.(enable|full|disable)"', properties)
    return hint and CONTROLS[hint[1]]


def read_spirv(module):
    """Return the functions that a module defines, by name."""
    text = tools.spirv_dis(module, ["--raw-id", "--no-indent"])
    names = dict(re.findall(r'OpEntryPoint \w+ (%\d+) "(.*)"', text))
    names |= re.findall(r'OpName (%\d+) "(.*)"', text)
    bodies = re.findall(r"^(%\d+) = OpFunction (.*?)^OpFunctionEnd", text, re.MULTILINE | re.DOTALL)
    return {names.get(id, id): _read_spirv_body(body, names) for id, body in bodies}


def _read_spirv_body(body, names):
    function = Function()
    labels = {id: names.get(id, id) for id in re.findall(r"(%\d+) = OpLabel", body)}
    if len(set(labels.values())) != len(labels):
        raise Wrong(f"two blocks have one name: {list(labels.values())}")
    block = None
    for result, opcode, rest in re.findall(r"^(?:(%\d+) = )?(Op\w+)(.*)", body, re.MULTILINE):
        ids = re.findall(r"%\d+", rest)
        targets = [labels[id] for id in ids if id in labels]
        if opcode == "OpLabel":
            block = labels[result]
            function.opcodes[block] = []
        elif block is not None:
            function.opcodes[block].append(opcode)
            function.graph[block] = targets  # The terminator comes last, and has the last word.
            if result:
                function.homes[result] = block
            if opcode == "OpPhi":
                function.uses += zip(ids[1::2], targets, strict=True)
            else:
                function.uses += [(id, block) for id in ids]
            if opcode == "OpLoopMerge":
                function.merges[block] = tuple(targets)
                # A count implies unrolling, whether or not the module also says so.
                control = rest.split(maxsplit=2)[2]
                function.hints[block] = control.replace("Unroll|PartialCount", "PartialCount")
    return function


def blocks_needed(source):
    """Return the fewest blocks that a function's hints need, for each of the three reasons."""
    loops = flow.loops(source.graph)
    exits = [flow.exits(source.graph, loops[header]) for header in source.hints]
    return +Counter(
        switch=sum(source.opcodes[header][-1] == "switch" for header in source.hints),
        endless=sum(not targets for targets in exits),
        shared_exit=sum(map(bool, exits)) - flow.matching_size(exits),
    )


def judge(text, module, fewest=True):
    """Raise `Wrong` unless `module` keeps the control flow of `text`. Return the blocks added.

    With `fewest`, it is also wrong to add more than the hints need.
    """
    added, outputs = Counter(), read_spirv(module)
    for name, source in read_llvm(text).items():
        try:
            _require(name in outputs, "the function is gone")
            added += judge_function(source, outputs[name], fewest)
        except Wrong as wrong:
            raise Wrong(f"@{name}: {wrong}") from None
    return added


def judge_function(source, output, fewest=True):
    lost = [block for block in source.graph if block not in output.graph]
    _require(not lost, f"the blocks {lost} are gone")
    _require(next(iter(source.graph)) == next(iter(output.graph)), "the entry has changed")
    _require(output.hints == source.hints, f"the hints are {output.hints}, not {source.hints}")
    _judge_merges(output)
    added = Counter(_reason(block, output) for block in output.graph if block not in source.graph)
    needed = blocks_needed(source) if fewest else added
    _require(added == needed, f"the blocks added are {dict(added)}, not {dict(needed)}")
    for block, wanted in source.graph.items():
        got = _successors_in(source, output, block)
        _require(got == set(wanted), f"{block} leads to {got}, not {set(wanted)}")
    if not source.escapes():
        _require(not output.escapes(), f"loop-closed form is lost at {output.escapes()}")
    return added


def _judge_merges(output):
    loops, latches = flow.loops(output.graph), flow.latches(output.graph)
    merges = [merge for merge, _ in output.merges.values()]
    _require(len(set(merges)) == len(merges), f"two loops share one of the merges {merges}")
    for header, (merge, continued) in output.merges.items():
        _require(continued in latches.get(header, ()), f"{continued} is no latch of {header}")
        _require(output.opcodes[header][-2] == "OpLoopMerge", f"{header}'s merge is misplaced")
        if exits := flow.exits(output.graph, loops[header]):
            _require(merge in exits, f"the merge {merge} is no exit of {header}")
        else:
            _require(output.opcodes[merge] == ["OpUnreachable"], f"{header} cannot reach {merge}")


def _reason(block, output):
    """Name the rule that an added block serves."""
    opcodes = [opcode for opcode in output.opcodes[block] if opcode not in ("OpPhi", "OpBitcast")]
    sources = flow.predecessors(output.graph)[block]
    is_merge = any(block == merge for merge, _ in output.merges.values())
    if opcodes == ["OpSwitch"] and len(sources) == 1 and sources[0] in output.merges:
        return "switch"
    if opcodes == ["OpUnreachable"] and is_merge and not sources:
        return "endless"
    _require(opcodes == ["OpBranch"] and is_merge, f"{block} is added for no reason")
    return "shared_exit"


def _successors_in(source, output, block):
    """Return the input's blocks that `block` leads to, looking through added ones."""
    through = {each: [] if each in source.graph else output.graph[each] for each in output.graph}
    return flow.reachable(through, output.graph[block]) & source.graph.keys()


def _require(condition, complaint):
    if not condition:
        raise Wrong(complaint)
