"""Python's `random` as the rules see it. A packed interactor gets the same, so that a seed means the same there."""

from __future__ import annotations

import random
from typing import Any


class OwnChance(random.Random):
    """A generator of the engine's. Any other counts as the rules' use of chance."""


def tie_generators_to_the_shared_one() -> None:
    """Makes a `random.Random()` of the rules' own repeat, and be noticed as `random.random()` is."""
    seed = random.Random.seed

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, random.getrandbits(64) if a is None else a, version)

    def noticed(method: Any) -> Any:
        def call(self: random.Random, *arguments: Any) -> Any:
            if type(self) is not OwnChance:
                random.random()
            return method(self, *arguments)

        return call

    generator: Any = random.Random
    generator.seed, generator.random, generator.getrandbits = (
        seeded,
        noticed(generator.random),
        noticed(generator.getrandbits),
    )
