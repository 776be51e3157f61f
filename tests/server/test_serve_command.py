import os
import re
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from yakusu.errors import YakusuError
from yakusu.server import process


@pytest.fixture
def server():
    command = [sys.executable, "-m", "yakusu", "serve", "--port", "0"]
    environment = os.environ | {"YAKUSU_API_KEY": "sesame"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment
    ) as server:
        yield server
        server.kill()


def address(server):
    return re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]


def is_closed(server):
    return all(c.status != psutil.CONN_LISTEN for c in psutil.Process(server.pid).net_connections())


def test_a_whole_life(server, connect, translator, until):
    """On loopback, with a key, without PyTorch, logging nothing, and finishing on SIGTERM."""
    client = connect(address(server))
    query = {"q": "秘密です。", "source": "ja", "target": "en"}
    assert client.post("/translate", params=query).status_code == 403
    assert client.post("/translate", params=query | {"api_key": "sesame"}).is_success
    assert not any("libtorch" in region.path for region in psutil.Process(server.pid).memory_maps())

    def body():
        yield "q=猫です。".encode()
        assert client.get("/health").is_success
        server.send_signal(signal.SIGTERM)
        until(lambda: is_closed(server))
        yield b"&source=ja&target=en&api_key=sesame"

    answer = client.post("/translate", content=body()).json()
    assert answer == {"translatedText": translator.translate("猫です。")}
    assert server.wait(30) == 0
    assert re.fullmatch(r"(.*length limit.*\n)?", server.stdout.read())


def test_a_second_interrupt_stops_at_once(server, connect, until):
    client = connect(address(server))
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as stalled:
        stalled.sendall(b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
        assert client.get("/health").is_success
        server.send_signal(signal.SIGINT)
        until(lambda: is_closed(server))
        server.send_signal(signal.SIGINT)
        assert (server.wait(30), server.stdout.read()) == (130, "")


def test_a_busy_port(refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in refusal("serve", "--port", port)


@pytest.mark.parametrize("host", ["", "x" * 70])
def test_a_bad_host(host):
    with pytest.raises(YakusuError):
        process.listen(host, 0)
