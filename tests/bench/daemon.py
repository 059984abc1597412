"""A perfd of any release, which follows a repository and measures nothing."""
import http.client
import os
import subprocess
import time
from pathlib import Path

TOKEN = "a-token-for-the-benchmark"


def make_repository(folder: Path, commits: int) -> list[str]:
    """Returns them, oldest first."""
    subjects = [f"Change number {number} of a simulated history" for number in range(commits)]
    stream = "".join(f"commit refs/heads/main\ncommitter bench <> {1_700_000_000 + number} +0000\n"
                     f"data {len(subject)}\n{subject}\n" for number, subject in enumerate(subjects))
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], input=stream.encode(), cwd=folder, check=True)
    return subprocess.check_output(["git", "rev-list", "--reverse", "main"], cwd=folder,
                                   text=True).split()


class Daemon:
    def __init__(self, programs: Path, repository: Path, data: Path) -> None:
        self.process = subprocess.Popen(
            [programs / "perfd", "serve", "--repo", repository, "--data", data, "--name", "game",
             "--listen", "127.0.0.1:0", "--depth", "0"], env={**os.environ, "PERFD_TOKEN": TOKEN},
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.port = int(self.process.stdout.readline().rsplit(":", 1)[1])

    def __enter__(self) -> "Daemon":
        while b'"tip"' not in self.ask("overview"):
            time.sleep(0.05)
        return self

    def __exit__(self, *error: object) -> None:
        self.process.terminate()
        self.process.communicate()

    def ask(self, route: str, body: bytes | None = None, into: bytearray | None = None) -> bytes:
        """Over a new connection. With `into`, the reply goes there, at no cost for its memory."""
        link = http.client.HTTPConnection("127.0.0.1", self.port)
        link.request("POST" if body else "GET", f"/api/v1/{route}", body,
                     {"Authorization": f"Bearer {TOKEN}"} if body else {})
        with link.getresponse() as reply:
            assert reply.status == 200, reply.read()
            while into and reply.readinto(into):
                pass
            answer = reply.read()
        link.close()
        return answer

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024
