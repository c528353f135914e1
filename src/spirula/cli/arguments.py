"""Command lines, parsed from tables. Importing `argparse` takes longer than a small translation."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


class UsageError(Exception):
    """The command line is wrong."""


class Flag:
    """An option. It takes a value if it has a `placeholder` for one."""

    def __init__(self, name: str, placeholder: str, help: str, short: str = "") -> None:
        self.name = name
        self.placeholder = placeholder
        self.help = help
        self.short = short


class Command:
    def __init__(
        self,
        name: str,
        usage: str,
        summary: str,
        details: str,
        flags: list[Flag],
        run: Callable[[Arguments], int],
    ) -> None:
        self.name = name
        self.usage = usage
        self.summary = summary
        self.details = details
        self.flags = [*flags, Flag("--help", "", "show this help", short="-h")]
        self.run = run


class Arguments:
    def __init__(self) -> None:
        self.inputs: list[str] = []
        self.given: dict[str, list[str]] = {}

    def options(self, remaining: Iterator[str]) -> Iterator[str]:
        """Give each word that is an option, and keep the inputs. The caller takes the values."""
        for word in remaining:
            if word == "--":
                self.inputs.extend(remaining)
            elif word == "-" or not word.startswith("-"):
                self.inputs.append(word)
            else:
                yield word

    def add(self, name: str, value: str) -> None:
        self.given.setdefault(name, []).append(value)

    def has(self, name: str) -> bool:
        return name in self.given

    def every(self, name: str) -> list[str]:
        return self.given.get(name, [])

    def last(self, name: str) -> str | None:
        return self.given[name][-1] if name in self.given else None

    def choice(self, name: str, choices: tuple[str, ...]) -> str | None:
        value = self.last(name)
        if value is not None and value not in choices:
            raise UsageError(f"{name} takes one of {', '.join(choices)}, not '{value}'")
        return value

    def only_input(self) -> str:
        if len(self.inputs) != 1:
            raise UsageError(f"expected one input, and got {len(self.inputs)}")
        return self.inputs[0]


def parse(command: Command, words: list[str]) -> Arguments:
    flags = {name: flag for flag in command.flags for name in (flag.name, flag.short)}
    arguments = Arguments()
    remaining = iter(words)
    for word in arguments.options(remaining):
        name, value = _split(word)
        if name not in flags:
            close = suggestion(name, [flag.name for flag in command.flags])
            raise UsageError(f"unknown option '{name}'{close}")
        flag = flags[name]
        if flag.placeholder and value is None:
            value = next(remaining, None)
        if (value is None) == bool(flag.placeholder):
            raise UsageError(f"{name} takes {flag.placeholder or 'no value'}")
        arguments.add(flag.name, value or "")
    return arguments


def suggestion(name: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    return f"; did you mean '{close[0]}'?" if close else ""


def _split(word: str) -> tuple[str, str | None]:
    """An option's name, and the value that is joined to it: `--to=wgsl` or `-ofile`."""
    if word.startswith("--"):
        name, equals, value = word.partition("=")
        return name, value if equals else None
    return word[:2], word[2:] or None
