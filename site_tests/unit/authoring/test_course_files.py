"""A course's modules, data and wheels; what is remembered of a run; and what a run cannot reach."""

import socket
import uuid
import zipfile

import pytest

from lessonkit import catalogues
from lessonkit.authoring.verifier import printed
from lessonkit.toolchain import course as courses
from lessonkit.toolchain.course import Course
from lessonkit.toolchain.host import Host
from lessonkit.toolchain.packages import packing
from lessonkit.toolchain.results import Results

ENGLISH = {"en": catalogues.built_in()["en"]}
PROGRAMS = {
    "plain": "print(1)",
    "module": "from shapes import square; print(square.SIDES)",
    "file": "print(open('tables/a.csv').read())",
    "size": "import os; print(os.path.getsize('tables/b.csv'))",
    "folder": "import os; print(*sorted(os.listdir('tables')))",
    "absent": "import os; print(os.path.exists('tables/c.csv'))",
    "wheel": "import greeting; print(greeting.TEXT)",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def write_wheel(path, text):
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("greeting/__init__.py", f"TEXT = {text!r}")
    return path


def request(code, op="run"):
    return {"op": op, "lang": "en", "needs": [], "cell": {"id": "a", "code": code}}


def test_a_change_reruns_exactly_the_code_that_could_see_it(tmp_path, monkeypatch):
    write(tmp_path, {"shapes/square.py": "SIDES = 4", "shapes/ring.py": "", "tables/a.csv": "a", "tables/b.csv": "b"})
    unique = uuid.uuid4().hex  # so that no result is known from an earlier run
    wheel = write_wheel(tmp_path / "greeting-1-py3-none-any.whl", unique)
    results, asked, ask = Results(), [], Host.ask
    monkeypatch.setattr(Host, "ask", lambda host, sent, seconds: asked.append(sent) or ask(host, sent, seconds))

    def rerun_after(changes):
        write(tmp_path, changes)
        results.use(Course([tmp_path / "shapes"], [tmp_path / "tables"], [wheel], ENGLISH))
        asked.clear()
        outputs = {name: printed(results.run(request(code), 60)).strip() for name, code in PROGRAMS.items()}
        return {name: outputs[name] for name, code in PROGRAMS.items() if code in [r["cell"]["code"] for r in asked]}

    try:
        assert [*rerun_after({}).values()] == ["1", "4", "a", "1", "a.csv b.csv", "False", unique]
        assert rerun_after({"shapes/ring.py": "SIDES = 0", "tables/a.csv": "a", "tables/.a.swp": ""}) == {}
        assert rerun_after({"shapes/square.py": "SIDES = 5", "tables/a.csv": "A"}) == {"module": "5", "file": "A"}
        assert rerun_after({"tables/b.csv": "bb", "tables/c.csv": ""}) == {
            "size": "2",
            "folder": "a.csv b.csv c.csv",
            "absent": "True",
        }
        write_wheel(wheel, f"new {unique}")
        assert rerun_after({})["wheel"].startswith("new")
    finally:
        results.close()


def test_data_and_wheels_are_fetched_on_use_and_modules_at_once(tmp_path):
    write(tmp_path, {"shapes.py": "", "a.csv": "a"})
    wheel = write_wheel(tmp_path / "greeting-1-py3-none-any.whl", "")
    course = Course([tmp_path / "shapes.py"], [tmp_path / "a.csv"], [wheel], ENGLISH)
    eager = {
        path: pack["when"] != "later"
        for pack in [*course.packs, *course.packages[0].packs]
        for path, _ in pack["files"]
    }
    names = ("modules/shapes.py", "data/a.csv", "greeting/__init__.py")
    assert [next(now for path, now in eager.items() if path.endswith(name)) for name in names] == [True, False, False]


def test_a_table_saved_with_a_bom_is_the_same_table(tmp_path):
    def packed(name, content):
        (tmp_path / name).write_bytes(content)
        return Course([], [tmp_path / name], [], ENGLISH).packs[-1]["chunks"]

    assert packed("a.CSV", b"\xef\xbb\xbfday") == packed("b.csv", b"day") != packed("c.bin", b"\xef\xbb\xbfday")


def test_entries_that_cannot_be_used_are_named_and_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(courses, "MAX_FILES", 2)
    monkeypatch.setattr(courses, "MAX_DATA_BYTES", 9)
    monkeypatch.setattr(packing, "MAX_BYTES", 9)
    write(tmp_path, dict.fromkeys(["my-lib/a.py", "random.py", "many/a", "many/b", "many/c", "a/x", "b/x"], ""))
    write(tmp_path, {"large": "0123456789", "bad-1-py3-none-any.whl": "", "fast-1-cp311-cp311-win_amd64.whl": ""})
    write_wheel(tmp_path / "big-1-py3-none-any.whl", "0123456789")
    modules = [tmp_path / name for name in ("my-lib", "random.py")]
    data = [tmp_path / name for name in ("gone", "many", "large", "a/x", "b/x")]
    course = Course(modules, data, sorted(tmp_path.glob("*.whl")), ENGLISH)
    wanted = ["cannot be imported", "has a `random` already", "does not exist", "more than 2 files", "over 9 bytes"]
    wanted += ["same name", "damaged", "unpacks to over", "not for the browser"]
    assert all(message in fault for message, (_, fault) in zip(wanted, course.faults, strict=True))
    assert (course.modules, list(course.data.values())) == ({}, [tmp_path / "a/x"])


@pytest.fixture(scope="module")
def host():
    """With no memory of results, so that each attempt is really made."""
    host = Host(Course([], [], [], ENGLISH).launch)
    yield host
    host.close()


def test_lesson_code_reaches_no_server(host):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        url = "http://{}:{}/".format(*address)
        attempts = [
            request(f"import socket; s = socket.create_connection({address}, 1); s.send(b'x'); s.recv(1)"),
            request(f"import urllib.request; urllib.request.urlopen('{url}', timeout=1)"),
            request(f"import js; js.fetch('{url}')"),
            request("console.log(globalThis.Deno.permissions.querySync({name: 'net'}).state)", "script"),
        ]
        *failures, asked = (host.ask(attempt, 60) for attempt in attempts)
        assert all(events[-1]["status"] != "ok" for events in failures) and printed(asked) in ("prompt\n", "denied\n")
        host.ask(request(f"fetch('{url}').catch(() => {{}})", "script"), 60)
        assert printed(host.ask(request("print(1)"), 60)) == "1\n"  # by now the fetch has had its turn
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
        socket.create_connection(address).close()  # whereas a connection that is made does show
        server.settimeout(60)
        server.accept()[0].close()


def test_lesson_code_reads_and_writes_none_of_the_authors_files(host, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("mine")
    attempts = {
        "FileNotFoundError": request(f"open({str(private)!r}).read()"),
        "NotCapable: Requires read": request(f"globalThis.Deno.readTextFileSync({str(private)!r})", "script"),
        "NotCapable: Requires write": request(f"globalThis.Deno.writeTextFileSync({str(private)!r}, '')", "script"),
        "NotCapable: Requires env": request("globalThis.Deno.env.get('LESSONKIT_CACHE')", "script"),
    }
    for refusal, attempt in attempts.items():
        assert refusal in host.ask(attempt, 60)[-1]["error"]["text"]
    assert private.read_text() == "mine"
