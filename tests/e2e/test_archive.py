"""perfctl's archive, and how the action comes by it."""
import http.server
import platform
import re
import shutil
import ssl
import subprocess
import threading

import pytest

from action_runner import Job
from harness import BIN, ROOT
from wrapped import square, wrapped_repo

NAME = f"perfctl-linux-{platform.machine()}"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with the archive and its checksum."""
    folder = tmp_path_factory.mktemp("archive")
    subprocess.run([ROOT / "docker/archive/make.sh", ROOT / "build/default", ROOT / "build/bin",
                    folder], check=True)
    return folder


def test_it_loads_nothing_of_the_systems_and_gives_the_game_nothing_of_its_own(made, tmp_path):
    shutil.unpack_archive(made / f"{NAME}.tar.gz", tmp_path / "any folder")
    root = tmp_path / "any folder" / NAME
    (tmp_path / "perfctl").symlink_to(root / "bin/perfctl")
    supervisor = f"cat /proc/$PPID/maps >{tmp_path}/ours"
    repo = wrapped_repo(tmp_path, f"{supervisor}; cat /proc/$$/maps >{tmp_path}/games; {square()}")
    subprocess.run([tmp_path / "perfctl", "run", "--rounds", "1"], cwd=repo.path, env=repo.env,
                   check=True)

    def libraries(name):
        return set(re.findall(r" (/.*\.so[.\d]*)$", (tmp_path / name).read_text(), re.MULTILINE))

    ours = libraries("ours")
    assert len(ours) > 10 and all(path.startswith(str(root)) for path in ours)
    assert [path for path in libraries("games") if path.startswith(str(root))] == [
        f"{root}/lib/perfd/libperfd-wrap.so"]
    assert (root / "share/doc/perfd/bundled/libc6").exists()


class NoRuns(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(b'HTTP/1.0 200 OK\r\nContent-Length: 11\r\n\r\n{"runs":[]}')


@pytest.fixture
def https_server(tmp_path):
    """Its address, by host name, and the certificate that it signed itself."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-nodes", "-subj", "/CN=localhost", "-keyout", key,
                    "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with http.server.HTTPServer(("127.0.0.1", 0), NoRuns) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        yield f"https://localhost:{server.server_port}", certificate
        server.shutdown()


def test_it_trusts_a_teams_own_certificate_only_when_told_to(made, repo, https_server):
    shutil.unpack_archive(made / f"{NAME}.tar.gz", repo.scratch)
    url, certificate = https_server

    def list_runs(trusted):
        return subprocess.run([repo.scratch / NAME / "bin/perfctl", "runs"], text=True,
                              cwd=repo.path, capture_output=True,
                              env={**repo.env, "PERFD_URL": url, "SSL_CERT_FILE": str(trusted)})

    assert list_runs(certificate).returncode == 0
    assert "self-signed certificate" in list_runs("").stderr
    assert "missing.pem" in list_runs("missing.pem").stderr


@pytest.fixture
def job(repo):
    before = repo.git("rev-parse", "HEAD")
    repo.commit(script={"ai_ms": 2})
    return Job(repo, "push", {"before": before}, has_perfctl=False)


def release(job, made):
    version = subprocess.check_output([BIN / "perfctl", "--version"], text=True).split()[1]
    return shutil.copytree(
        made, job.repo.scratch / f"releases/studio/perfd/releases/download/v{version}")


def test_the_action_takes_its_releases_archive(job, made):
    release(job, made)
    assert job.run().outputs["verdict"] == "fail" and "compiled" not in job.log
    assert subprocess.run(["pkg-config", "--exists", "perfd"], env=job.env).returncode == 0


def test_an_archive_with_the_wrong_checksum_is_not_run(job, made):
    with (release(job, made) / f"{NAME}.tar.gz").open("ab") as archive:
        archive.write(b"\0")
    assert job.run().status == 2 and "has the checksum" in job.log


@pytest.mark.parametrize("is_right", [True, False])
def test_a_workflow_may_name_the_archive_and_its_checksum(job, made, is_right):
    checksum = (made / f"{NAME}.tar.gz.sha256").read_text()[:64] if is_right else "0" * 64
    job.run(archive=made / f"{NAME}.tar.gz", sha256=checksum)
    assert job.status == (1 if is_right else 2), job.log


def test_with_no_release_it_takes_what_it_compiled(job, made):
    shutil.copytree(made, job.repo.scratch / "cache")
    assert job.run().outputs["verdict"] == "fail" and "so it is compiled" in job.log
