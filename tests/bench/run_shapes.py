"""Run files of a given size, in shapes that each make another part of a reader work hard."""
import functools
import itertools
import json
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Number = Callable[[random.Random], float]


def time_ms(dice: random.Random) -> float:
    return round(dice.lognormvariate(2.7, 0.1), 3)


def unrounded_ms(dice: random.Random) -> float:
    return dice.lognormvariate(2.7, 0.1)


def count(dice: random.Random) -> float:
    return dice.randrange(14)


@functools.cache
def pool_of(number: Number) -> list[str]:
    """Drawing every number anew would take minutes. These are too many for zstd to see repeat."""
    dice = random.Random(1)
    return [str(number(dice)) for _ in range(2_200_000)]


PHASES = {name: time_ms for name in ("frame_ms", "update_ms", "draw_ms", "present_ms")}


@dataclass
class Shape:
    rounds: int
    # The one that is left out grows to fill the file.
    cases: int | None = None
    frames: int | None = None
    channels: dict[str, Number] = field(default_factory=lambda: {"frame_ms": time_ms})
    scopes: int = 0
    # As another tool might save it: indented, with its keys in another order.
    is_pretty: bool = False

    def file(self, size: int) -> bytes:
        """Spaces make up the last few bytes."""
        def of(amount: int) -> bytes:
            return self.text(self.cases or amount, self.frames or amount)

        probe = 100_000 // self.rounds if self.cases else 2
        small, large = len(of(probe)), len(of(2 * probe))
        amount = probe + (size - small) * probe // (large - small)
        while len(text := of(amount)) > size:
            amount = amount * 999 // 1000
        return text.ljust(size)

    def text(self, cases: int, frames: int) -> bytes:
        comma = ",\n" + " " * 14 if self.is_pretty else ","
        kinds = {**self.channels, "scope": time_ms}
        numbers = {kind: itertools.cycle(pool_of(kind)) for kind in kinds.values()}

        def array(name: str) -> str:
            return comma.join(itertools.islice(numbers[kinds[name]], frames))

        layout = {"indent": 2} if self.is_pretty else {"separators": (",", ":"), "sort_keys": True}
        run = self.outline(cases, frames)
        first, *rest = json.dumps(run, **layout).split('"@')
        pieces = (piece.split('"', 1) for piece in rest)
        return (first + "".join(f"[{array(name)}]{after}"
                                for name, after in pieces)).encode()

    def outline(self, cases: int, frames: int) -> dict[str, Any]:
        """`@name` stands for each array."""
        one_round = {
            "state_hash": "5d1c0ffee5d1c0ff", "setup_ms": 12.5, "peak_rss_kb": 81234,
            "scopes": {f"update/system {number}": "@scope" for number in range(self.scopes)},
            "framebuffer": "640x360", "channels": {name: f"@{name}" for name in self.channels}}
        return {
            "cases": [{"size": "640x360", "rounds": [one_round] * self.rounds,
                       "scene": f"scene{number // 10}", "entities": 100 * (1 + number % 10)}
                      for number in reversed(range(cases))],
            "settings": {"warmup_frames": 0, "frames": frames, "seed": 1}, "scenes": [],
            "project": "game", "measured_at": "2026-01-01T00:00:00Z", "format": 1,
            "commit": "c0ffee00" * 5}


SHAPES = {
    "long": Shape(cases=1, rounds=3),
    "single": Shape(cases=1, rounds=1),
    "usual": Shape(rounds=10, frames=300, channels={**PHASES, "draw_calls": count}, scopes=10),
    "short": Shape(rounds=200, frames=10, channels=PHASES),
    "scopes": Shape(rounds=5, frames=100, scopes=200),
    "counters": Shape(cases=1, rounds=3, channels={
        "frame_ms": count, "draw_calls": count, "allocations": count}),
    "unrounded": Shape(cases=4, rounds=5, channels={name: unrounded_ms for name in PHASES}),
    "pretty": Shape(rounds=10, frames=300, channels=PHASES, scopes=10, is_pretty=True),
}
