"""A database of 10,000 commits that any release can open, and the loads that read its history."""
import itertools
import json
import os
import random
import shutil
import sqlite3
import statistics
import struct
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from daemon import Daemon, make_repository
from run_shapes import Shape, count, time_ms

COMMITS, CASES, READERS, SECONDS = 10_000, 100, 32, 20
CHANNELS = {"frame_ms": time_ms, "update_ms": time_ms, "draw_ms": time_ms}
METRICS = [f"{channel}.{statistic}" for channel in CHANNELS
           for statistic in ("median", "mean", "p95", "p99", "max")]
RUN = Shape(rounds=5, channels={**CHANNELS, "draw_calls": count}, scopes=2)


def run_of(commit: str, frames: int, cases: int = CASES) -> bytes:
    machine = {"cpu": "simulated", "cores": 2}
    return json.dumps({**json.loads(RUN.text(cases, frames)), "commit": commit, "suite": "default",
                       "machine": machine}).encode()


def seed(release: Path, scratch: Path) -> list[str]:
    """The release stores one run, whose rows are the pattern for each commit's. Its tables will
    never change, and uploading them all would take it an hour. Returns the commits."""
    commits = make_repository(scratch / "game", COMMITS)
    with Daemon(release, scratch / "game", scratch / "seeded") as perfd:
        perfd.ask("runs", run_of(commits[0], 3))
    dice = random.Random(1)

    def records() -> bytes:
        values = [dice.lognormvariate(2.7, 0.05) for _ in range(CASES)]
        return b"".join(struct.pack("<iddff", case, raw, raw / 1.01, raw / 99, raw)
                        for case, raw in enumerate(values, 1))

    pool = [records() for _ in range(1000)]
    with closing(sqlite3.connect(scratch / "seeded/perfd.db")) as db, db:
        db.execute("PRAGMA journal_mode = OFF")
        db.execute("UPDATE runs SET source = 'measured', anchor = ?, thinned = 1", commits[:1])
        db.execute("UPDATE branches SET machine = (SELECT machine FROM runs)")
        db.execute("DELETE FROM run_files")
        pattern = db.execute("SELECT * FROM runs")
        columns = [column[0] for column in pattern.description]
        run = dict(zip(columns, pattern.fetchone()))
        metrics = [metric for metric, in db.execute("SELECT metric FROM points ORDER BY metric")]
        for number, commit in enumerate(commits[1:], 2):
            run.update(id=number, digest=commit, commit_hash=commit)
            db.execute(f"INSERT INTO runs VALUES (:{', :'.join(columns)})", run)
            db.execute("INSERT INTO summaries SELECT ?, content FROM summaries WHERE run_id = 1",
                       [number])
            db.executemany("INSERT INTO points VALUES (?, ?, ?)",
                           [(number, metric, dice.choice(pool)) for metric in metrics])
    return commits


def copy_seeded(scratch: Path) -> None:
    """Then reads it, so that neither side waits for the disk."""
    shutil.rmtree(scratch / "data", ignore_errors=True)
    shutil.copytree(scratch / "seeded", scratch / "data")
    os.sync()
    with (scratch / "data/perfd.db").open("rb") as file:
        while file.read(1 << 20):
            pass


def history(metric: str, case: int) -> str:
    return (f"history?limit={COMMITS}&metric={metric}&scene=scene{case // 10}"
            f"&entities={100 * (1 + case % 10)}")


def sample_answer(perfd: Daemon) -> bytes:
    answer = json.loads(perfd.ask(history("draw_ms.p95", 37)))
    return json.dumps([answer["commits"], answer["series"]]).encode()


Writer = Callable[[Daemon, int], None]


def uploads(commits: list[str]) -> Writer:
    """Other bytes each time, or it would be stored only once."""
    run = run_of(commits[-1], 100)
    return lambda perfd, number: perfd.ask("runs", run + b" " * number)


def exclusions(commits: list[str]) -> Writer:
    """Each takes a commit out of the history, and then puts it back."""
    def write(perfd: Daemon, number: int) -> None:
        for excluded in True, False:
            perfd.ask(f"runs/{1 + number * 7919 % len(commits)}/exclusion",
                      json.dumps({"excluded": excluded}).encode())
    return write


@dataclass
class Result:
    p95_ms: float
    reads: int
    writes: int
    peak_mib: float


@dataclass
class Load:
    question: Callable[[random.Random], str]
    writer: Callable[[list[str]], Writer] | None = None

    def apply(self, perfd: Daemon, commits: list[str]) -> Result:
        """Each reader asks again as soon as it has its answer, and so does the writer."""
        write = self.writer(commits) if self.writer else None
        end = time.monotonic() + SECONDS

        def read(reader: int) -> list[float]:
            dice, reply, times_ms = random.Random(reader), bytearray(4 << 20), []
            while (started := time.monotonic()) < end:
                perfd.ask(self.question(dice), into=reply)
                times_ms.append(1000 * (time.monotonic() - started))
            return times_ms

        writes = 0
        with ThreadPoolExecutor(READERS) as pool:
            reading = pool.map(read, range(READERS))
            while write and time.monotonic() < end:
                write(perfd, writes := writes + 1)
            times_ms = list(itertools.chain.from_iterable(reading))
        return Result(statistics.quantiles(times_ms, n=20)[-1], len(times_ms), writes,
                      perfd.peak_mib())


def of_any_case(dice: random.Random) -> str:
    return history(dice.choice(METRICS), dice.randrange(CASES))


LOADS = {
    "metrics": Load(lambda dice: history(dice.choice(METRICS), 0), uploads),
    "identical": Load(lambda dice: history(METRICS[0], 0)),
    "different": Load(of_any_case, uploads),
    "changing": Load(of_any_case, exclusions),
}
