"""Conway's Life, in a terminal. It runs until Ctrl-C."""
import collections
import random
import time
import zlib

import perfd

COLUMNS, ROWS = 40, 16
NEIGHBOURS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


class Life:
    def __init__(self) -> None:
        self.reset(entities=250, width=COLUMNS, height=ROWS, seed=1)

    def reset(self, entities: int, width: int, height: int, seed: int) -> None:
        dice = random.Random(seed)
        self.alive = {(dice.randrange(COLUMNS), dice.randrange(ROWS)) for _ in range(entities)}
        self.cells_judged = 0
        self.screen = ""

    def update(self) -> None:
        with perfd.scope("count"):
            crowds = collections.Counter(((x + dx) % COLUMNS, (y + dy) % ROWS)
                                         for x, y in self.alive for dx, dy in NEIGHBOURS)
        with perfd.scope("judge"):
            cells = list(crowds)
            self.alive = {cell for cell in cells
                          if crowds[cell] == 3 or (crowds[cell] == 2 and cell in self.alive)}
        self.cells_judged = len(cells)

    def draw(self) -> None:
        self.screen = "\n".join("".join("#" if (x, y) in self.alive else " "
                                        for x in range(COLUMNS)) for y in range(ROWS))


life = Life()
perfd.game("life", "text")
perfd.scene("soup", life.reset, ladder=True, state_hash=lambda: zlib.crc32(life.screen.encode()))
perfd.counter("cells_judged", lambda: life.cells_judged)

while perfd.frame():
    perfd.phase(perfd.UPDATE)
    life.update()
    perfd.phase(perfd.DRAW)
    life.draw()
    if not perfd.driver_attached():
        print("\x1b[H\x1b[2J" + life.screen, flush=True)
        time.sleep(0.1)
