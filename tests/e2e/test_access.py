import json
from concurrent.futures import ThreadPoolExecutor

from harness import TOKEN


def test_each_role_may_do_what_it_says_until_it_is_revoked(repo, serve):
    server = serve(repo, "--depth", 0)
    tokens = {role: repo.perfctl("tokens", "create", f"for {role}", "--role", role).stdout.strip()
              for role in ("read", "write", "admin")}
    for role, statuses in [("read", [403, 403]), ("write", [200, 403]), ("admin", [200, 200])]:
        assert [server.request("jobs", b'{"head": "main"}', tokens[role])[0],
                server.request("tokens", None, tokens[role])[0]] == statuses
    assert server.jobs()[0]["requested_by"] == "for write"

    repo.perfctl("tokens", "revoke", 2)
    assert server.request("jobs", b'{"head": "main"}', tokens["write"])[0] == 401
    assert "there is no token 0" in repo.error("tokens", "revoke", 0)
    server.stop()
    stored = b"".join(file.read_bytes() for file in server.data.glob("perfd.db*"))
    assert not any(secret.encode() in stored for secret in [*tokens.values(), TOKEN])

    server = serve(repo, "--depth", 0)
    assert server.request("tokens", None, tokens["write"])[0] == 401
    assert len(json.loads(server.request("tokens", None, tokens["admin"])[1])["tokens"]) == 3


def test_off_loopback_reading_needs_a_token_unless_opened(repo, serve):
    server = serve(repo, "--depth", 0, listen="0.0.0.0:0")
    assert [server.request(route)[0] for route in ("runs", "metrics", "health")] == [401, 401, 200]
    assert server.request("runs", token=TOKEN)[0] == 200
    server.stop()
    server = serve(repo, "--depth", 0, "--open-reading", listen="0.0.0.0:0")
    assert [server.request("runs")[0], server.request("runs", b"{}")[0]] == [200, 401]


def test_a_page_on_another_origin_can_neither_read_nor_write(repo, serve):
    server = serve(repo, "--depth", 0)
    for headers, status in [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Host": "rebound.example"}, 401),
        ({"Host": "127.0.0.1.rebound.example"}, 401),
        ({"X-Forwarded-For": "192.0.2.1"}, 401),
        ({"Host": f"localhost:{server.port}"}, 200),
        ({"Origin": server.url}, 200),
    ]:
        assert server.request("runs", headers=headers)[0] == status, headers
    foreign = {"Origin": "https://other.example"}
    assert server.request("jobs", b'{"head": "main"}', TOKEN, headers=foreign)[0] == 403
    assert server.request("jobs", method="OPTIONS", headers=foreign)[0] == 405


def test_readers_who_ask_at_once_each_get_their_own_answer(repo, serve):
    server = serve(repo)
    tokens = {name: server.post("tokens", {"name": name, "role": "read"})["secret"]
              for name in "ab"}
    names = list("ab" * 300)
    with ThreadPoolExecutor(32) as pool:
        replies = pool.map(lambda name: server.request("status", token=tokens[name])[1], names)
    assert [json.loads(reply)["caller"] for reply in replies] == names


def test_a_session_says_whose_a_token_is_or_why_it_is_refused(repo, serve):
    server = serve(repo, "--depth", 0)
    ann = server.post("tokens", {"name": "ann", "role": "write"})

    def session(token):
        return tuple(json.loads(server.request("session", token=token)[1]).values())

    assert server.checked("session") == {"caller": None, "role": None, "refusal": None}
    assert session(TOKEN) == ("admin", None, "admin")
    assert session(ann["secret"]) == ("ann", None, "write")
    assert session("mistyped") == (None, "perfd does not know this token", None)
    server.post(f"tokens/{ann['id']}/revoke")
    revoked = 'the token "ann" has been revoked'
    assert session(ann["secret"]) == (None, revoked, None)
    server.stop()
    server = serve(repo, "--depth", 0)
    assert revoked in server.post("baseline", token=ann["secret"], status=401)["error"]
