import json
import os
import stat
import sys
from pathlib import Path

import pytest

import retiphy
from retiphy.core.files import save

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and pipes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_link_and_its_files_permissions_survive():
    target, link = Path("target"), Path("link")
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    save(link, b"new")
    assert link.is_symlink()
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("new", 0o640)
    assert sorted(Path().iterdir()) == [link, target]


def test_a_pipe_stays_a_pipe():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(Path("pipe"), b"new")
        assert reader.read() == b"new"
    assert Path("pipe").is_fifo()


def test_a_stream_that_leads_to_a_file_is_added_to():
    with Path("log").open("ab", buffering=0) as log:
        log.write(b"before ")
        save(Path(f"/dev/fd/{log.fileno()}"), b"new")
        log.write(b" after")
    assert Path("log").read_text() == "before new after"


def test_a_folder_is_refused():
    with pytest.raises(retiphy.InputError, match="cannot write"):
        save(Path(), b"new")


@pytest.mark.parametrize("given", ["set", "set/cldf", "set/cldf/a-metadata.json", "link/forms.csv"])
def test_no_file_of_an_input_can_be_replaced(given):
    cldf = Path("set/cldf")
    cldf.mkdir(parents=True)
    forms = {"url": "forms.csv", "dc:conformsTo": "http://cldf.clld.org/v1.0/terms.rdf#FormTable"}
    tables = [forms, {"url": "unread.csv"}]
    metadata = {"@context": "http://www.w3.org/ns/csvw", "tables": tables}
    (cldf / "a-metadata.json").write_text(json.dumps(metadata))
    (cldf / "forms.csv").write_text("ID,Language_ID,Parameter_ID,Form\n1,A,hand,ab\n")
    (cldf / "unread.csv").write_text("ID\n")
    Path("link").symlink_to(cldf)
    Path("alias.csv").symlink_to(cldf / "forms.csv")
    words = retiphy.read(given)
    for output in [*cldf.iterdir(), "link/unread.csv", "alias.csv"]:
        with pytest.raises(retiphy.InputError, match="this is an input"):
            retiphy.write(words, output)
    for _ in range(2):
        retiphy.write(words, cldf / "result.json")
    assert retiphy.read(cldf / "result.json").words == words.words
