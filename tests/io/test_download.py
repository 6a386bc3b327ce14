import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from matchability.core.errors import InputError
from matchability.io.download import fetch, file_sha256
from matchability.paper.jobs.config import read_yaml

BODY = b"graph [ ]\n" * 1000
SHA256 = hashlib.sha256(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = self.server.answers.pop(0)
        body = b"<html>Sign in</html>" if answer == "other bytes" else BODY
        self.send_response(503 if answer == "error" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if answer == "cut off" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    """A local server that gives the answers in its list, one a request."""
    monkeypatch.delenv("MATCHABILITY_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/net.gml"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_is_tried_again(server, tmp_path):
    server.answers = ["error", "cut off", "other bytes", "good"]
    fetch(server.url, SHA256, tmp_path / "net.gml")
    assert (tmp_path / "net.gml").read_bytes() == BODY
    assert os.listdir(tmp_path) == ["net.gml"]


@pytest.mark.parametrize("answer", ["error", "cut off", "other bytes"])
def test_a_failed_download_leaves_nothing_and_says_what_to_do(server, tmp_path, answer):
    server.answers = [answer] * 4
    with pytest.raises(InputError) as caught:
        fetch(server.url, SHA256, tmp_path / "net.gml")
    for part in (server.url, SHA256, str(tmp_path / "net.gml"), "MATCHABILITY_DATA"):
        assert part in str(caught.value)
    assert "\n" not in str(caught.value)
    assert os.listdir(tmp_path) == []


def test_copies_are_checked_and_replace_the_network(server, tmp_path, monkeypatch):
    server.answers = ["good"]
    monkeypatch.setenv("MATCHABILITY_DATA", str(tmp_path))
    target = tmp_path / "downloads" / "net.gml"
    with pytest.raises(InputError, match=r"has no net\.gml"):
        fetch(server.url, SHA256, target)
    (tmp_path / "net.gml").write_bytes(BODY[:-1])
    with pytest.raises(InputError, match=f"{SHA256} is expected"):
        fetch(server.url, SHA256, target)
    assert not target.exists()
    (tmp_path / "net.gml").write_bytes(BODY)
    fetch(server.url, SHA256, target)
    assert target.read_bytes() == BODY
    assert server.answers == ["good"]


def test_the_listed_checksums_are_those_of_the_public_files(public_data):
    for source in read_yaml(Path(__file__).parents[2] / "resources/networks.yaml").values():
        assert file_sha256(public_data / "paper" / source["file"]) == source["sha256"]
        assert source["url"].endswith(source["file"])


def test_a_download_has_the_mode_of_any_new_file(server, tmp_path):
    server.answers = ["good"]
    fetch(server.url, SHA256, tmp_path / "net.gml")
    (tmp_path / "new").touch()
    assert (tmp_path / "net.gml").stat().st_mode == (tmp_path / "new").stat().st_mode
