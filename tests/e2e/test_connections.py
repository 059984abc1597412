"""Clients that stall, in any way and any number, cost the others nothing."""
import http.client
import json
import resource
import socket
from contextlib import ExitStack

import pytest

from harness import PATIENCE_S, TOKEN

HOST = "HTTP/1.1\r\nHost: localhost\r\n"
UPLOAD = f"POST /api/v1/runs {HOST}Authorization: Bearer {TOKEN}\r\nContent-Length: %d\r\n\r\n"
STALLS = {
    "silent": "",
    "half of the headers": "GET /api/v1/health HTTP/1.1\r\nHo",
    "kept alive": f"GET /api/v1/health {HOST}\r\n",
    "refused, and still there": "nonsense\r\n\r\n",
    "a little of the body": UPLOAD % 1_000_000 + "{",
    "never reads": f"GET /api/v1/runs/1 {HOST}\r\n",
}


def large_run(frames):
    return json.dumps({
        "format": 1, "project": "scripted", "measured_at": "2026-01-01T00:00:00Z",
        "settings": {"warmup_frames": 0, "frames": frames, "seed": 1},
        "scenes": [{"name": "horde", "ladder": True}],
        "cases": [{"scene": "horde", "size": "320x180", "entities": 10,
                   "rounds": [{"channels": {"frame_ms": [16.125] * frames}}]}]}).encode()


def reply_on(link):
    reply = http.client.HTTPResponse(link)
    reply.begin()
    assert reply.status == 200
    return reply


@pytest.mark.parametrize("descriptors, crowd, stalls", [
    (1024, 700, ["silent"]), (128, 150, STALLS)], ids=["many", "of every kind"])
def test_stalled_clients_give_way_to_new_ones_and_to_work_under_way(
        repo, serve, descriptors, crowd, stalls):
    server = serve(repo, "--depth", 0)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (descriptors, descriptors))
    for frames in (60_000, 300_000):
        assert server.request("runs", large_run(frames), TOKEN)[0] == 200

    def connect(stack, text):
        link = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), PATIENCE_S))
        link.sendall(text.encode())
        return link

    with ExitStack() as work:
        run = large_run(100_000)
        uploading = connect(work, UPLOAD % len(run))
        uploading.sendall(run[:-1])
        downloading = reply_on(connect(work, f"GET /api/v1/runs/2 {HOST}\r\n"))
        first_part = downloading.read(1_000_000)
        for stall in stalls:
            with ExitStack() as stalled:
                for _ in range(crowd):
                    connect(stalled, STALLS[stall])
                assert server.get("health")["status"] == "ok", stall
                server.post("tokens", {"name": stall, "role": "read"})
        uploading.sendall(run[-1:])
        assert json.load(reply_on(uploading))["id"] == 3
        assert json.loads(first_part + downloading.read())["project"] == "scripted"
    assert server.get("status")["problem"] is None
