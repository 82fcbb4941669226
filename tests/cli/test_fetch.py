import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import retiphy
from retiphy.core.files import datasets

WORDS = b"language,concept,form\nA,x,a\nB,x,b\n"


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A stand-in for GitHub on loopback, serving `server.files`, with an empty cache."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            host.requests.append(self.path)
            content = host.files.get(self.path, b"")
            self.send_response(200 if content else 404)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as host:
        host.files, host.requests = {}, []
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("RETIPHY_MIRROR", f"http://127.0.0.1:{host.server_port}")
        monkeypatch.setenv("RETIPHY_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield host
        host.shutdown()


@pytest.fixture
def tiny(server, monkeypatch):
    files = {"data/words.csv": hashlib.sha256(WORDS).hexdigest()}
    dataset = datasets.Dataset(
        "tiny", "Two words", "owner/name", "abc", "raw", "data/words.csv", "CC0", "A study.", files
    )
    monkeypatch.setattr(datasets, "catalogue", lambda: {"tiny": dataset})
    server.files["/owner/name/abc/raw/data/words.csv"] = WORDS
    return server


def test_it_prints_the_path_and_then_uses_the_cache(cli, tiny):
    first, second = cli("fetch", "tiny"), cli("fetch", "tiny")
    assert first.stdout == second.stdout
    assert Path(first.stdout.strip()).read_bytes() == WORDS
    assert "Licence: CC0" in second.stderr
    assert "Cite: A study." in second.stderr
    assert len(tiny.requests) == 1


def test_a_damaged_cache_is_repaired_but_a_users_file_is_kept(cli, tiny):
    cached = Path(cli("fetch", "tiny").stdout.strip())
    own = Path(cli("fetch", "tiny", "--out", "mine").stdout.strip())
    for path in (cached, own):
        path.write_text("edited")
    assert cli("fetch", "tiny").returncode == 0
    assert "differs from the published file" in cli("fetch", "tiny", "--out", "mine").stderr
    assert (cached.read_bytes(), own.read_text()) == (WORDS, "edited")


@pytest.mark.parametrize(("content", "cause"), [(b"other", "checksum"), (b"", "status 404")])
def test_a_bad_download_leaves_no_file(cli, tiny, folder, content, cause):
    tiny.files = dict.fromkeys(tiny.files, content)
    done = cli("fetch", "tiny")
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert not [path for path in (folder / "cache").rglob("*") if path.is_file()]


def test_names_are_listed_and_suggested(cli, server):
    assert "willems2016" in cli("fetch").stdout
    assert "did you mean willems2016" in cli("fetch", "willems").stderr


def test_locate_prefers_the_users_data_folder(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("RETIPHY_DATA", str(tmp_path))
    assert datasets.locate("tiny") == tmp_path / "cache" / "tiny"
    (tmp_path / "tiny").mkdir()
    assert datasets.locate("tiny") == tmp_path / "tiny"


@pytest.mark.parametrize("name", datasets.catalogue())
def test_the_pinned_checksums_are_those_of_the_published_files(cli, server, data, name):
    dataset = datasets.find(name)
    for file in dataset.files:
        server.files[dataset.url(file, "/x").removeprefix("/x")] = (data / name / file).read_bytes()
    done = cli("fetch", name)
    assert done.returncode == 0, done.stderr
    assert len(retiphy.read(done.stdout.strip(), unique_class=["none"]).taxa) >= 8


def test_an_edited_file_in_the_cache_is_set_aside(cli, tiny):
    cached = Path(cli("fetch", "tiny").stdout.strip())
    cached.write_text("edited")
    told = cli("fetch", "tiny").stderr
    (kept,) = cached.parent.glob("*.changed-*")
    assert (kept.read_text(), str(kept) in told) == ("edited", True)
