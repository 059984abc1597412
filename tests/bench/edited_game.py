"""Lanternfall with one of profile_edits.toml's mistakes in it, built and ready for a gate."""
import hashlib
import os
import shutil
import subprocess
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gate_rig import suite
from release import ROOT

# Contents, by path from the repository's root.
Files = dict[str, bytes]

BUILD_FILES = ["CMakeLists.txt", "CMakePresets.json", "layers.cmake", "docker/CMakeLists.txt"]
PROGRAM = "build/game/lanternfall"


@dataclass
class Edit:
    name: str
    what: str
    file: str
    old: str
    new: str
    metric: str
    scene: str
    function: str
    function_file: str = ""
    includes: list[str] = field(default_factory=list)
    entities: int = 0
    size: str = "160x90"

    @property
    def case(self) -> str:
        return f"{self.scene}/{self.entities}" if self.entities else self.scene

    def applied_to(self, files: Files) -> Files:
        text = files.get(self.file, b"").decode()
        if (found := text.count(self.old)) != 1:
            raise SystemExit(f"the edit {self.name} needs its old text once in {self.file}, and "
                             f"finds it {found} times; bring profile_edits.toml up to date")
        includes = "".join(f"#include <{header}>\n" for header in self.includes)
        return files | {self.file: (includes + text.replace(self.old, self.new)).encode()}

    def config(self) -> str:
        """A budget that every edit is past."""
        cases = suite(f'["{self.scene}"]', f"[{self.entities or 1}]", f'["{self.size}"]')
        return (f'name = "lanternfall"\nrun = "{PROGRAM} --bench-serve --assets game/assets"\n'
                f'{cases}[[budgets]]\nmetric = "{self.metric}"\nmax_increase = "2%"\n')

    def is_answered_by(self, function: dict[str, Any]) -> bool:
        return (f"::{function['name']}".endswith(f"::{self.function}")
                and f"/{function['file']}".endswith(f"/{self.function_file or self.file}"))


def load_edits() -> dict[str, Edit]:
    tables = tomllib.loads(Path(__file__).with_name("profile_edits.toml").read_text())
    return {name: Edit(name, **table) for name, table in tables.items()}


def game_files() -> Files:
    """Without the scripts, which are no part of Lanternfall and so are no reason to rebuild it."""
    paths = [path for path in sorted((ROOT / "game").rglob("*"))
             if path.is_file() and path.suffix not in (".lua", ".sh")]
    return {str(path.relative_to(ROOT)): path.read_bytes() for path in paths}


def write(folder: Path, files: Files) -> None:
    """Leaves alone what is already right, so that Ninja does too."""
    for name, content in files.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


class Builder:
    """Compiles every variant in one tree, so that each costs only the files that it touches."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.game = game_files()
        self.build_files = {name: (ROOT / name).read_bytes() for name in BUILD_FILES}

    def sides(self, edit: Edit) -> tuple[Path, Path]:
        """The base and the head, each with its source, its program and the edit's perf.toml."""
        base = self.scratch / edit.name / "base"
        shutil.rmtree(base, ignore_errors=True)
        shutil.copytree(self.build(self.scratch / "unedited", self.game), base,
                        copy_function=os.link)
        head = self.build(self.scratch / edit.name / "head", edit.applied_to(self.game))
        for side in base, head:
            (side / "perf.toml").write_text(edit.config())
        return base, head

    def build(self, folder: Path, game: Files) -> Path:
        inputs = self.build_files | game
        digest = hashlib.sha256(repr(inputs).encode()).hexdigest()
        stamp = folder.with_suffix(".sha256")
        if (folder / PROGRAM).exists() and stamp.exists() and stamp.read_text() == digest:
            return folder

        print(f"Building {folder.relative_to(self.scratch)}", flush=True)
        stamp.unlink(missing_ok=True)
        source = self.scratch / "source"
        write(source, inputs)
        for step in (["--preset", "game"], ["--build", "--preset", "game"]):
            done = subprocess.run(["cmake", *step], cwd=source, text=True, capture_output=True)
            if done.returncode != 0:
                raise SystemExit(done.stdout + done.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        write(folder, game)
        (folder / PROGRAM).parent.mkdir(parents=True)
        shutil.copy(source / PROGRAM, folder / PROGRAM)
        stamp.write_text(digest)
        return folder
