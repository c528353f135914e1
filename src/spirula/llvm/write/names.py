"""Names: unique in their scope, and as the bytes that LLVM holds."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# LLVM refuses a local name of more than 1024 bytes, and a character takes up to four.
_LONGEST_LOCAL: Final = 250


class Names:
    def __init__(self) -> None:
        # Each name that is taken, with the last suffix that was tried on it.
        self._taken: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._taken[wanted] += 1
            name = f"{wanted}.{self._taken[wanted]}"
        self._taken[name] = 0
        return name

    def claim_local(self, wanted: str) -> str:
        return self.claim(wanted[:_LONGEST_LOCAL])


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
