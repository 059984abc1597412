"""What each answer from a webhook does to its notifications."""
import http.server
import json
import resource
import socket
import sqlite3
import threading
import time
from contextlib import closing
from email.utils import formatdate

import pytest

from harness import wait_until

DAY_S = 86400


class Receiver(http.server.ThreadingHTTPServer):
    """Any number of webhooks. Each function in `answers` gives an event a status and headers."""

    def __init__(self):
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(handler):
                event = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
                name = handler.path.split("/")[1]
                status, headers = self.answers[name](event)
                self.heard.append((name, event.get("event", event.get("text")), status))
                handler.send_response(status)
                for header in headers.items():
                    handler.send_header(*header)
                handler.end_headers()
                handler.wfile.write(b"invalid_payload" if status == 400 else handler.path.encode())

            def log_message(handler, *arguments):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.answers, self.heard = {}, []
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def url(self, name):
        return f"http://127.0.0.1:{self.server_port}/{name}/a-secret-path"

    def taken(self, webhook):
        return [event for name, event, status in self.heard if (name, status) == (webhook, 200)]


@pytest.fixture
def receiver():
    with Receiver() as far_end:
        yield far_end
        far_end.shutdown()


def serve_webhooks(repo, serve, receiver, **more_urls):
    urls = {**more_urls, **{name: receiver.url(name) for name in receiver.answers}}
    repo.env.update({f"URL_{name}": url for name, url in urls.items()})
    settings = repo.scratch / "perfd.toml"
    settings.write_text(f'[projects.game]\nrepo = "{repo.path}"\ndepth = 0\n' + "".join(
        f'[webhooks.{name}]\nurl_env = "URL_{name}"\n' for name in urls))
    return serve(repo, config=settings)


def execute(server, sql, *values):
    with closing(sqlite3.connect(server.data / "perfd.db", timeout=60)) as database, database:
        return database.execute(sql, values).fetchall()


def enqueue(server, webhooks, *events, age_s=0):
    rows = [(webhook, json.dumps({"event": event}), int(time.time()) - age_s)
            for webhook in webhooks for event in events]
    execute(server, "INSERT INTO outbox (webhook, event, created_at) VALUES "
            + ", ".join(["(?, ?, ?)"] * len(rows)), *sum(rows, ()))


def refusing(status, *events, **headers):
    """Without `events`, it refuses all."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda event: (status, headers) if not events or event["event"] in events else (200, {})


def test_retry_after_holds_back_all_of_a_webhooks_notifications(repo, serve, receiver):
    start = int(time.time())
    receiver.answers = {
        "seconds": refusing(429, Retry_After=5000),
        "date": refusing(503, Retry_After=formatdate(start + 5000, usegmt=True)),
        "forever": refusing(429, Retry_After=10**12),
        "past": refusing(503, Retry_After=formatdate(0, usegmt=True)),
        "nonsense": refusing(429, Retry_After="soon")}
    server = serve_webhooks(repo, serve, receiver)
    enqueue(server, receiver.answers, "first", "second")
    postponed = "SELECT webhook, due_at FROM outbox WHERE attempts > 0"
    wait_until(lambda: len(execute(server, postponed)) == len(receiver.answers))
    due = dict(execute(server, postponed))
    for name, wait_s in {"seconds": 5000, "date": 5000, "forever": DAY_S}.items():
        assert start + wait_s < due[name] < time.time() + wait_s + 3, name
    assert all(start < due[name] < start + 5000 for name in ("past", "nonsense"))
    assert {event for _, event, _ in receiver.heard} == {"first"}


def test_notifications_that_are_refused_for_good_hold_up_no_others(repo, serve, receiver):
    receiver.answers = {f"hook{status}": refusing(status, "bad", "worse")
                        for status in (400, 403, 404, 410, 413, 422)}
    server = serve_webhooks(repo, serve, receiver)
    enqueue(server, receiver.answers, "bad", "worse")
    # However long their pause has grown.
    wait_until(lambda: not execute(server, "SELECT id FROM outbox GROUP BY webhook "
                                           "HAVING max(attempts) = 0"))
    execute(server, "UPDATE outbox SET due_at = due_at + ? WHERE attempts > 0", DAY_S)
    enqueue(server, receiver.answers, "good", "better")
    wait_until(lambda: not execute(server, "SELECT id FROM outbox"))
    assert all(receiver.taken(name) == ["good", "better"] for name in receiver.answers)
    assert receiver.heard.count(("hook400", "bad", 400)) == 1
    log = server.log.read_text()
    assert log.count("webhook.abandoned") == 2 * len(receiver.answers)
    assert "it answered 400 invalid_payload" in log and "a-secret-path" not in log


def test_an_address_that_refuses_all_loses_nothing_for_a_week(repo, serve, receiver):
    receiver.answers = {f"hook{status}": refusing(status) for status in (301, 401, 404, 410, 500)}
    server = serve_webhooks(repo, serve, receiver)
    enqueue(server, receiver.answers, "stale", age_s=8 * DAY_S)
    enqueue(server, receiver.answers, "first", "second")
    wait_until(lambda: server.log.read_text().count("keeps failing") >= len(receiver.answers))
    server.stop()

    receiver.answers = {name: lambda event: (200, {}) for name in receiver.answers}
    execute(server, "UPDATE outbox SET due_at = 0")
    enqueue(server, ["gone"], "stale", age_s=8 * DAY_S)
    server = serve_webhooks(repo, serve, receiver)
    wait_until(lambda: not execute(server, "SELECT id FROM outbox"))
    assert all(receiver.taken(name) == ["first", "second"] for name in receiver.answers)


def test_a_webhook_that_hangs_delays_neither_the_others_nor_a_stop(repo, serve, receiver):
    receiver.answers = {"well": lambda event: (200, {})}
    with socket.create_server(("127.0.0.1", 0)) as silent:
        server = serve_webhooks(repo, serve, receiver,
                                silent=f"http://127.0.0.1:{silent.getsockname()[1]}")
        enqueue(server, ["silent", "well"], "first", "second")
        wait_until(lambda: receiver.taken("well") == ["first", "second"])
        assert server.stop() == 0
    assert execute(server, "SELECT attempts FROM outbox WHERE webhook = 'silent'") == [(0,), (0,)]


def test_a_full_disk_sends_nothing_twice(repo, serve, receiver):
    def fill_the_disk(event):
        if event["event"] == "first":
            limit_files((server.data / "perfd.db-wal").stat().st_size)
        return 200, {}

    def limit_files(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    receiver.answers = {"hook": fill_the_disk}
    server = serve_webhooks(repo, serve, receiver)
    server.settle(repo.git("rev-parse", "HEAD"))
    enqueue(server, ["hook"], "first", "second")
    wait_until(lambda: "is full" in server.log.read_text())
    limit_files(resource.RLIM_INFINITY)
    wait_until(lambda: "second" in receiver.taken("hook"))
    assert receiver.taken("hook") == ["first", "second"]
