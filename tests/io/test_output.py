import os

import pandas as pd
import pytest

from matchability.core.errors import InputError
from matchability.io.output import whole_file, whole_folder, write_table


def test_a_file_appears_only_when_complete(tmp_path):
    path = tmp_path / "new folder" / "é.txt"
    with whole_file(path) as draft:
        draft.write_text("all")
        assert not path.exists()
    assert path.read_text() == "all"
    assert os.listdir(path.parent) == ["é.txt"]


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_a_failure_keeps_the_old_file(tmp_path, error):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(error), whole_file(path) as draft:  # noqa: PT012
        draft.write_text("half")
        raise error
    assert path.read_text() == "old"
    assert os.listdir(tmp_path) == ["a.txt"]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    with whole_file(tmp_path / "link") as draft:
        draft.write_text("new")
    assert (tmp_path / "real").read_text() == "new"


def test_a_folder_appears_whole_or_not_at_all(tmp_path):
    with pytest.raises(RuntimeError), whole_folder(tmp_path / "out") as draft:  # noqa: PT012
        (draft / "a").write_text("half")
        raise RuntimeError
    assert os.listdir(tmp_path) == []
    with whole_folder(tmp_path / "out") as draft:
        (draft / "a").write_text("all")
    assert os.listdir(tmp_path) == ["out"]
    assert (tmp_path / "out/a").read_text() == "all"


def test_an_existing_folder_keeps_the_users_files(tmp_path):
    (tmp_path / "mine").write_text("mine")
    (tmp_path / "report").write_text("old")
    with whole_folder(tmp_path) as draft:
        (draft / "report").write_text("new")
    assert {f.name: f.read_text() for f in tmp_path.iterdir()} == {"mine": "mine", "report": "new"}


@pytest.mark.parametrize(
    ("writer", "name"),
    [(whole_file, "."), (whole_file, "file/a"), (whole_file, "pipe"), (whole_folder, "file")],
)
def test_a_place_that_cannot_be_written_is_named(tmp_path, writer, name):
    (tmp_path / "file").touch()
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="cannot write"), writer(tmp_path / name):
        pass


def test_formulas_stay_text_in_csv_and_as_typed_in_tsv(tmp_path):
    frame = pd.DataFrame({"label": ["=1+1", "-3", "-2+3", "@x", "Zoë", None], "=x": [-0.5] * 6})
    write_table(frame, tmp_path / "t.csv")
    write_table(frame, tmp_path / "t.tsv")
    assert (tmp_path / "t.csv").read_bytes().decode() == (
        "label,'=x\n'=1+1,-0.5\n-3,-0.5\n'-2+3,-0.5\n'@x,-0.5\nZoë,-0.5\n,-0.5\n"
    )
    assert (tmp_path / "t.tsv").read_text().startswith("label\t=x\n=1+1\t-0.5\n")


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(tmp_path, mode):
    path = tmp_path / "t.tsv"
    path.touch()
    path.chmod(mode)
    write_table(pd.DataFrame({"a": [1]}), path)
    with whole_folder(tmp_path) as draft:
        write_table(pd.DataFrame({"a": [2]}), draft / "t.tsv")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("a\n2\n", mode)
