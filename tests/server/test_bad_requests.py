import json
import socket
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yakusu.server import Limits

FIELDS = {"q": "猫です。", "source": "ja", "target": "en"}
JSON, FORM = "application/json", "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=b"
ROUTES = st.sampled_from(["/translate", "/detect", "/explain", "/translate_file"])
TEXTS = st.text("猫が好き。、「」<>/b&#;1 \n\0\ud800\U000f0000ー", max_size=12)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda values: st.lists(values, max_size=3) | st.dictionaries(TEXTS, values, max_size=2),
    max_leaves=4,
)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("q", q) for q in ("", None, [], 5, [["猫"]], ["猫"] * 1001, ["猫" * 50_001] * 2)),
        *(("beam", beam) for beam in (0, 33, 1.5, "wide")),
        *(("glossary", terms) for terms in ("/etc/terms.csv", ["猫"], {"猫": "x" * 201})),
        ("source", None),
        ("source", "fr"),
        ("target", "ja"),
        ("format", "pdf"),
        ("alternatives", 11),
    ],
)
def test_a_bad_field_is_named(client, refused, name, value):
    message = refused(client.post("/translate", json=FIELDS | {name: value}), 400)
    assert f" {name}" in message and len(message) < 120 and "\n" not in message


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        (JSON, b"{"),
        (JSON, b"[]"),
        (JSON, b"[" * 100_000),
        (JSON, b'{"q": "\\ud800", "source": "ja", "target": "en"}'),
        (JSON, b'{"q": "\xff", "source": "ja", "target": "en"}'),
        (FORM, b"q=%94L&source=ja&target=en"),
        (FORM, b"q=a&" * 5000),
        (MULTIPART, b"--b\r\nnonsense"),
        ("multipart/form-data", b"--b--"),
    ],
    ids=range(9),
)
def test_malformed_bodies(client, refused, kind, body):
    assert refused(client.post("/translate", content=body, headers={"Content-Type": kind}), 400)


def test_unknown_routes_and_methods(client, refused):
    assert refused(client.get("/nowhere"), 404)
    assert refused(client.get("/page/%2e%2e/app.py"), 404)
    assert refused(client.get("/page/%00"), 404)
    assert refused(client.get("/translate"), 405)


@settings(max_examples=120)
@given(
    ROUTES,
    st.fixed_dictionaries({"q": TEXTS, "format": st.sampled_from(["text", "html"])}),
    st.dictionaries(
        st.sampled_from([*FIELDS, "beam", "alternatives", "glossary", "api_key", "file"]),
        VALUES,
        max_size=1,
    ),
)
def test_any_fields_get_an_answer_or_a_400(client, route, text, odd):
    response = client.post(route, content=json.dumps(FIELDS | text | odd))
    assert response.status_code == (400 if "error" in response.json() else 200)


@settings(max_examples=120)
@given(st.sampled_from(["txt", "srt", "html", "md", "po", "vtt", "ass"]), st.data())
def test_any_damage_to_an_upload_gets_an_answer_or_a_400(client, suffix, data):
    fields = {"source": "ja", "target": "en"}
    files, headers = {"file": (f"a.{suffix}", "猫\n".encode())}, {"Content-Type": MULTIPART}
    body = client.build_request("POST", "/", data=fields, files=files, headers=headers).read()
    at = data.draw(st.integers(0, len(body)))
    body = body[:at] + data.draw(st.binary(max_size=3)) + body[at + data.draw(st.integers(0, 9)) :]
    response = client.post("/translate_file", content=body, headers=headers)
    assert response.status_code == (400 if "error" in response.json() else 200)


def test_oversized_bodies(client, refused):
    assert "2 MiB" in refused(client.translate("x" * (3 << 20)), 413)
    assert "2 MiB" in refused(client.post("/translate", content=iter([b"x" * 2**20] * 3)), 413)
    assert "16 MiB" in refused(client.upload("a.txt", b"x" * (17 << 20)), 413)


def test_bodies_share_an_allowance(serve, refused):
    client = serve(limits=Limits(held_bytes=1000))
    refused(client.translate("x" * 1000), 429)
    assert all(client.translate("x" * 800).is_success for _ in range(3))


def exchange(client, data):
    """The status and the body of the answer to raw bytes, after which nothing more is sent."""
    with socket.create_connection(("127.0.0.1", client.base_url.port), 30) as connection:
        with suppress(ConnectionError):  # the refusal may come before all is sent
            connection.sendall(data)
        answer = b""
        while not answer.endswith(b"}") and (piece := connection.recv(4096)):
            answer += piece
    head, _, body = answer.partition(b"\r\n\r\n")
    return int(head.split()[1]), list(json.loads(body))


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (b"nonsense\r\n\r\n", 400),
        (b"POST /translate?q=" + b"x" * 70_000 + b" HTTP/1.1\r\nHost: localhost\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nEndless: " + b"x" * 2**20, 400),
        (
            b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999999\r\n\r\n",
            413,
        ),
    ],
    ids=["not HTTP", "long URL", "endless header", "announced size"],
)
def test_bad_heads(client, data, status):
    assert exchange(client, data) == (status, ["error"])


def test_a_stalled_body_is_given_up(serve):
    client = serve(limits=Limits(body_seconds=0.05))
    stalled = b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nq="
    assert exchange(client, stalled) == (408, ["error"])
