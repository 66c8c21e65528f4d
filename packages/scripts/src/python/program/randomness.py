"""Watches the generators that the random module and numpy keep for everyone."""

from __future__ import annotations

import random
import sys

# numpy puts this first in a state that it did not make from a seed.
UNSEEDED_NUMPY = 0x80000000


def numpy_state() -> tuple | None:
    module = sys.modules.get("numpy.random")
    if not hasattr(module, "get_state"):
        return None
    state = module.get_state(legacy=False)["state"]
    return (int(state["key"][0]), state["key"].tobytes(), state["pos"]) if "key" in state else (0, repr(state))


class Randomness:
    """Make it before the script is imported, and call `loaded` after."""

    def __init__(self) -> None:
        self.standard = random.getstate()
        self.numpy: tuple | None = None
        self.is_standard_seeded = False
        self.is_numpy_seeded = False

    def loaded(self) -> None:
        self.is_standard_seeded = random.getstate() != self.standard
        self.standard = random.getstate()
        self.numpy = numpy_state()
        self.is_numpy_seeded = self.numpy is not None and self.numpy[0] != UNSEEDED_NUMPY

    def has_drawn(self) -> bool:
        return random.getstate() != self.standard or numpy_state() != self.numpy

    def advanced_seeded(self) -> str | None:
        """After one seed for all rows, each row's numbers depend on how many were drawn before."""
        if self.is_standard_seeded and random.getstate() != self.standard:
            return "the state of random"
        if self.is_numpy_seeded and numpy_state() != self.numpy:
            return "the state of numpy.random"
        return None
