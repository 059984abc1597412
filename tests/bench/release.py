"""The first release, which benchmarks hold the present programs against."""
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASE = "55654f7"


def build_release(scratch: Path, *programs: str) -> Path:
    """Builds them from this repository's history, only once. Returns their folder."""
    source = scratch / RELEASE
    folder = source / "build/bin"
    if not all((folder / program).exists() for program in programs):
        print(f"Building release {RELEASE}", flush=True)
        source.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=source, check=True)
        for step in ["--preset", "default"], ["--build", "build/default", "-t", *programs]:
            subprocess.run(["cmake", *step], cwd=source, check=True, stdout=subprocess.DEVNULL)
    return folder
