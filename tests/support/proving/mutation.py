"""Plants one fault at a time in the passes that are proved, and sees what comes out.

It needs the interpreted source. A fault is planted only on a line that some case runs, in a child
process, which then translates a few of those cases. An output that has changed goes to its judge.
"""

import ast
import copy
import gc
import importlib
import os
import pickle
import resource
import signal
import sys
import types
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import spirula
from referees.outcomes import Failure
from spirula.proof import flattening, loops, meeting, prove, snapshot

PACKAGE = Path(spirula.__file__).parent
PASSES = [
    "structurize/*.py", "repair/*.py", "barriers/barrier_loop.py", "common/loop_merges.py",
    "common/exit_matching.py",
]  # fmt: skip
CASES_FOR_A_MUTANT = 6
CPU_SECONDS = 3
MEMORY = 1 << 30
# From the best to the worst. A mutant counts as the worst that any case makes of it.
OUTCOMES = ["same output", "right output", "refused", "crashed or hung", "disproved", "WRONG"]
SAME, RIGHT, REFUSED, CRASHED, DISPROVED, WRONG = OUTCOMES
OTHER_OPERATORS = {
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn], ast.NotIn: [ast.In], ast.Lt: [ast.GtE, ast.LtE], ast.LtE: [ast.Gt, ast.Lt],
    ast.Gt: [ast.LtE, ast.GtE], ast.GtE: [ast.Lt, ast.Gt], ast.And: [ast.Or], ast.Or: [ast.And],
    ast.Add: [ast.Sub], ast.Sub: [ast.Add],
}  # fmt: skip


@dataclass
class Mutant:
    path: Path
    old: ast.AST
    new: ast.AST
    cases: list

    def __str__(self):
        old, new = (ast.unparse(node).partition("\n")[0] for node in (self.old, self.new))
        return f"{self.path.relative_to(PACKAGE)}:{self.old.lineno}: {old}  ->  {new}"


def _changed(node, **fields):
    other = copy.copy(node)
    vars(other).update(fields)
    return other


def _faults(node):
    """What a slip might have made of it."""
    match node:
        case ast.Compare(ops=[first, *rest]):
            return [_changed(node, ops=[new(), *rest]) for new in OTHER_OPERATORS[type(first)]]
        case ast.BoolOp() | ast.BinOp():
            return [_changed(node, op=new()) for new in OTHER_OPERATORS.get(type(node.op), [])]
        case ast.UnaryOp(op=ast.Not()):
            return [node.operand]
        case ast.Constant(value=bool() | int() as value):
            return [_changed(node, value=not value if isinstance(value, bool) else value + 1)]
        case ast.IfExp():
            return [_changed(node, body=node.orelse, orelse=node.body)]
        case ast.Call(args=[*others, ast.Name() as first, ast.Name() as second]):
            return [_changed(node, args=[*others, second, first])]
        case ast.Expr(value=ast.Call()) | ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            return [] if "prove" in ast.unparse(node) else [ast.copy_location(ast.Pass(), node)]
    return []


class Campaign:
    def __init__(self, cases):
        self.paths = [path for each in PASSES for path in sorted((PACKAGE / "passes").glob(each))]
        self.trees = {path: ast.parse(path.read_text()) for path in self.paths}
        self.cases = cases
        # The cases that run each line, and the verdict on each output that has been seen.
        self.runners = defaultdict(list)
        self.verdicts = {}
        for path in self.paths:
            importlib.import_module(_module_name(path))
        for number, case in enumerate(cases):
            self.verdicts[number, self._traced(number, case).data] = SAME
        gc.freeze()

    def _traced(self, number, case):
        files, lines = {str(path) for path in self.paths}, set()

        def trace(frame, _event, _argument):
            if frame.f_code.co_filename in files:
                lines.add((frame.f_code.co_filename, frame.f_lineno))
                return trace
            return None

        sys.settrace(trace)
        try:
            result = case.run()
        finally:
            sys.settrace(None)
        for line in lines:
            self.runners[line].append(number)
        return result

    def mutants(self, chance):
        """All that there are, shuffled."""
        found = []
        for path, tree in self.trees.items():
            for node in ast.walk(tree):
                runners = self.runners.get((str(path), getattr(node, "lineno", 0)), [])
                for new in _faults(node) if runners else []:
                    cases = chance.sample(runners, min(len(runners), CASES_FOR_A_MUTANT))
                    found.append(Mutant(path, node, new, cases))
        chance.shuffle(found)
        return found

    def outcome(self, mutant, is_proved=True):
        """One of `OUTCOMES`, and what is known of it."""
        outcomes = []
        for number, answer in zip(mutant.cases, self._answers(mutant, is_proved), strict=False):
            if isinstance(answer, str):
                outcomes.append((answer, ""))
                continue
            if (number, answer.data) not in self.verdicts:
                try:
                    self.cases[number].judge(answer)
                except Failure as failure:
                    return WRONG, f"{self.cases[number].name}: {str(failure)[:300]}"
                self.verdicts[number, answer.data] = RIGHT
            outcomes.append((self.verdicts[number, answer.data], ""))
        return max(outcomes, key=lambda outcome: OUTCOMES.index(outcome[0]))

    def _answers(self, mutant, is_proved):
        """For each case a `Result`, or the way in which it failed."""
        reading, writing = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                self._translate(mutant, is_proved, writing)
            finally:
                os._exit(0)
        os.close(writing)
        answers = []
        with open(reading, "rb") as pipe:
            while pipe.peek():
                answers.append(pickle.load(pipe))
        os.waitpid(child, 0)
        return [*answers, CRASHED]

    def _translate(self, mutant, is_proved, writing):
        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + MEMORY, size + MEMORY))
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
        self._plant(mutant)
        if not is_proved:
            proofs = [
                prove.prove,
                prove.prove_structured,
                flattening.prove_flattened,
                loops.prove_loop_closed,
                loops.prove_loop_merges,
            ]
            for function in (snapshot.Snapshot.__init__, meeting.prove_all_meet, *proofs):
                function.__code__ = (lambda *_arguments, **_options: None).__code__
        for number in mutant.cases:
            try:
                answer = self.cases[number].run()
            except spirula.Error:
                answer = REFUSED
            except Exception as error:
                answer = DISPROVED if "broke the control flow" in str(error) else CRASHED
            with open(writing, "wb", closefd=False) as pipe:
                pickle.dump(answer, pipe)

    def _plant(self, mutant):
        """Give each function of the module its new code, so that all who hold it run that."""

        class Planter(ast.NodeTransformer):
            def visit(self, node):
                return mutant.new if node is mutant.old else self.generic_visit(node)

        tree = Planter().visit(self.trees[mutant.path])
        module = sys.modules[_module_name(mutant.path)]
        pending = [(module, compile(tree, str(mutant.path), "exec"))]
        for holder, code in pending:
            for inner in code.co_consts:
                if isinstance(inner, types.CodeType) and inner.co_name in vars(holder):
                    held = vars(holder)[inner.co_name]
                    if isinstance(held, type):
                        pending.append((held, inner))
                    else:
                        getattr(held, "fget", held).__code__ = inner


def _module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
