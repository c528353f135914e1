"""Runs a range of one reader's mutants, has the outputs judged, and tallies what happened."""

import functools
import hashlib
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from referees import webgpu
from referees.outcomes import Crashed, TimedOut
from referees.worker import Worker

BATCH = 500
# What no mutant may lead to. "wrong" is an invalid output, or IR, from an input that is valid.
FAULTS = ("traceback", "segfault", "hang", "memory", "exit 70", "partial file", "wrong")
# `repair` takes shaders for any API, so Vulkan's own rules are not its concern.
OUTPUT_FORMS = {
    "opencl": "spv",
    "vulkan": "spv",
    "repair": "universal spv",
    "llvm": "llvm",
    "wgsl": "wgsl",
}
INPUT_FORMS = {"ll": "llvm", "bc": "llvm", "spv": "spv", "spvasm": "spvasm"}


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    # The seeds of each (outcome, place or complaint).
    groups: dict = field(default_factory=dict)

    def note(self, outcome, place, seed):
        self.counts[outcome] += 1
        self.groups.setdefault((outcome, place), []).append(seed)

    def faults(self):
        return {key: seeds for key, seeds in self.groups.items() if key[0] in FAULTS}

    @property
    def judged(self):
        return self.counts["accepted"] + self.counts["passed on"] + self.counts["wrong"]

    @property
    def accepted_share(self):
        return self.counts["accepted"] / max(self.judged, 1)


@functools.cache
def translator():
    return Worker("fuzzing.translator")


@functools.cache
def validators():
    return Worker("fuzzing.validators")


def complaints(form, modules):
    """A validator that dies on a module, as LLVM's does on bad bitcode, has not accepted it."""
    if not modules:
        return []
    if form == "wgsl":
        return webgpu.complaints("dawn", [each.decode(errors="replace") for each in modules])
    try:
        return validators().call("complaints", form, modules, timeout=60)
    except (Crashed, TimedOut):
        if len(modules) == 1:
            return ["the validator died"]
        half = len(modules) // 2
        return complaints(form, modules[:half]) + complaints(form, modules[half:])


class Campaign:
    def __init__(self, folder, reader, tally=None):
        self.folder = str(folder)
        self.reader = reader
        self.tally = tally or Tally()
        self._verdicts = {}

    def case(self, seed):
        return translator().call("case", self.folder, self.reader, seed)

    def run(self, seeds, through_command=1000):
        """One seed in `through_command` also goes through the command, in a process of its own."""
        for start in range(0, len(seeds), BATCH):
            outputs = []
            for seed, target, outcome, detail in self._translate(seeds[start : start + BATCH]):
                self.tally.counts["mutants"] += 1
                if outcome in FAULTS:
                    self.tally.note(outcome, detail, seed)
                    continue
                if outcome == "broken":  # Only the verifier between the passes saw it.
                    self._blame(seed, detail)
                    continue
                self.tally.counts[outcome] += 1
                if outcome == "translated" and target in OUTPUT_FORMS:
                    outputs.append((seed, target, detail))
                if seed % through_command == 0:
                    self._run_command(seed)
            self._judge(outputs)

    def _translate(self, seeds):
        try:
            return translator().call("run", self.folder, self.reader, seeds)
        except Crashed as crash:
            if len(seeds) > 1:
                return [answer for seed in seeds for answer in self._translate([seed])]
            status = int(re.search(r"status (-?\d+)", str(crash))[1])
            target = self.case(seeds[0])[1]
            if status == -signal.SIGPROF:
                return [(seeds[0], target, "hang", target)]
            return [(seeds[0], target, "segfault", f"{target}, status {status}")]

    def _judge(self, outputs):
        keys = [(target, hashlib.sha1(output).digest()) for _, target, output in outputs]
        fresh = {}
        for key, (_, target, output) in zip(keys, outputs, strict=True):
            if key not in self._verdicts:
                fresh.setdefault(OUTPUT_FORMS[target], {})[key] = output
        for form, modules in fresh.items():
            self._verdicts.update(zip(modules, complaints(form, [*modules.values()]), strict=True))
        for key, (seed, _, _) in zip(keys, outputs, strict=True):
            complaint = self._verdicts[key]
            if complaint is None:
                self.tally.counts["accepted"] += 1
            else:
                self._blame(seed, _gist(complaint))

    def _blame(self, seed, complaint):
        (about_input,) = complaints(INPUT_FORMS[self.reader], [self.case(seed)[0]])
        self.tally.note("wrong" if about_input is None else "passed on", complaint, seed)

    def _run_command(self, seed):
        data, target = self.case(seed)
        action = [target] if target in ("repair", "view") else ["translate", "--to", target]
        name = "out.html" if target == "view" else "out"
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in").write_bytes(data)
            command = [sys.executable, "-m", "spirula", *action, "in", "-o", name]
            done = subprocess.run(command, cwd=folder, capture_output=True, timeout=600)
            written = {path.name for path in Path(folder).iterdir()} - {"in"}
        self.tally.counts["through the command"] += 1
        if done.returncode not in (0, 1) or b"Traceback" in done.stderr:
            self.tally.note("exit 70", f"{target}, status {done.returncode}", seed)
        elif written != ({name} if done.returncode == 0 else set()):
            self.tally.note("partial file", target, seed)


def _gist(complaint):
    """A complaint without the names and numbers that differ from one module to the next."""
    lines = [line for line in complaint.splitlines() if line.strip()] or [""]
    line = next((line for line in lines if "error:" in line), lines[0]).rpartition("error:")[2]
    return re.sub(r"\[VUID[^]]*\]|'[^']*'|\[%[^]]*\]|(?<![A-Za-z])\d+", "_", line).strip()[:110]
