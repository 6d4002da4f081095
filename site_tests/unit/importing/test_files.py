"""Reading notebooks, finding the files that they use, and editing a configuration."""

import codecs
import json

import pytest

from lessonkit.importing import files, mentions, notebook
from lessonkit.importing.config_edit import with_entry
from lessonkit.importing.links import page_name


def saved(path, *sources, start=b"", **more):
    cells = [{"cell_type": "code", "source": source, "metadata": {}, "outputs": []} for source in sources]
    path.write_bytes(start + json.dumps({"nbformat": 4, "cells": cells, "metadata": {}} | more).encode())
    return path


def test_ids_do_not_depend_on_other_cells(tmp_path):
    before = [cell.id for cell in notebook.read(saved(tmp_path / "a.ipynb", "a", "b", "a")).cells]
    after = [cell.id for cell in notebook.read(saved(tmp_path / "a.ipynb", "new", "a", "b", "a")).cells]
    assert after[1:] == before and len(set(after)) == 4


def test_a_bom_and_windows_line_ends_do_not_matter(tmp_path):
    assert notebook.read(saved(tmp_path / "a.ipynb", ["a\r\n", "b"], start=codecs.BOM_UTF8)).cells[0].source == "a\nb"


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe\xfd", b"[]", b"{}", b'{"nbformat": 9}', b'{"nbformat": 4, "cells": [{}]}', b"[" * 100_000],
    ids=range(7),
)
def test_a_damaged_notebook_is_refused(tmp_path, content):
    (tmp_path / "a.ipynb").write_bytes(content)
    with pytest.raises(notebook.CannotImport, match="notebook"):
        notebook.read(tmp_path / "a.ipynb")


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("01.02 Käse", "01.02 Käse"),
        ("C# 100%?", "C- 100"),
        (".a", "a"),
        ("a.de", "a-de"),
        ("README", "README-notebook"),
    ],
)
def test_a_page_is_named_after_its_notebook(stem, name):
    assert page_name(stem, ["de"]) == name


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("np.loadtxt(fname='a.csv')", ["a.csv"]),
        ("folder = 'data'\nopen(os.path.join(folder, 'b1.txt'))", ["data/b1.txt"]),
        ("open(f'data/b{n}.txt')", ["data/b1.txt", "data/b2.txt"]),
        ("(Path('data') / 'b2.txt').read_text()", ["data/b2.txt"]),
        ("os.listdir('data')", ["data/b1.txt", "data/b2.txt"]),
        ("Path('data').glob('*1.txt')", ["data/b1.txt"]),
        ("open(f'{name}.csv'); row['data']; print('data'); os.listdir('.'); print('*')", []),
        ("open('../outside.csv'); open('.env')", []),
        ("np.savetxt('a.csv', x)\nnp.loadtxt('a.csv')", []),
        ("path = 'a.csv'\nopen(path, 'w')\nopen(path)", []),
    ],
)
def test_only_files_that_the_code_reads_are_data(tmp_path, code, found):
    (tmp_path / "own/data").mkdir(parents=True)
    for name in ["outside.csv", "own/a.csv", "own/.env", "own/data/b1.txt", "own/data/b2.txt"]:
        (tmp_path / name).touch()
    assert list(mentions.data_files(notebook.read(saved(tmp_path / "own/n.ipynb")), [code])) == found


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("plugins: [search, lessonkit]  # c\n", "plugins: [search, lessonkit: {data: [x]}]  # c\n"),
        ("plugins:\r\n  - lessonkit  # c\r\n", "plugins:\r\n  - lessonkit:  # c\r\n      data: [x]\r\n"),
        ("plugins:\n- lessonkit:\na: !ENV B\n", "plugins:\n- lessonkit: {data: [x]}\na: !ENV B\n"),
        ("plugins:\n  lessonkit:\n    maths: no\n", "plugins:\n  lessonkit:\n    data: [x]\n    maths: no\n"),
        ("plugins:\n- lessonkit: {maths: no}\n", "plugins:\n- lessonkit: {data: [x], maths: no}\n"),
        ("plugins:\n- lessonkit:\n    data: []  # é\n", "plugins:\n- lessonkit:\n    data: [x]  # é\n"),
        ("plugins:\n- lessonkit:\n    data: [a, ]\n", "plugins:\n- lessonkit:\n    data: [a, x, ]\n"),
        (
            "plugins:\n- lessonkit:\n    data:\n    - a # c\n",
            "plugins:\n- lessonkit:\n    data:\n    - a # c\n    - x\n",
        ),
        ("INHERIT: base.yml\n", None),
        ("extra: &a [b]\nplugins:\n- lessonkit:\n    data: *a\n", None),
        ("[project.plugins.lessonkit]  # c\n", '[project.plugins.lessonkit]  # c\ndata = ["x"]\n'),
        ('[project.plugins.lessonkit]\ndata = [\n "a",\n]\n', '[project.plugins.lessonkit]\ndata = [\n "a", "x",\n]\n'),
    ],
)
def test_an_entry_is_added_and_nothing_else_changes(before, after):
    assert with_entry(before, before.startswith("["), "data", "x") == after


def test_no_file_is_overwritten(tmp_path):
    files.create(tmp_path / "a", b"first")
    with pytest.raises(FileExistsError):
        files.create(tmp_path / "a", b"second")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a", b"first")]
