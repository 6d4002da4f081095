import json
from base64 import b64decode

from playwright.sync_api import expect

from courses import ROOT, SAVE_DATA, build_site, write_course
from lessonkit.checking.server import serving
from lessonkit.checking.trials import Trial
from lessonkit.plugin import build_course

EVERY_KIND = (ROOT / "site_tests/every_kind.md").read_text("utf-8").partition("/// walk")[0]
QUIZ = "/// quiz | {0}\n    id: {0}\n{1}\n- [ ] no\n- [x] yes\n///\n"


USES_RELU = '```python run id="use" needs="relu"\nprint(relu(2))\n```\n'


def test_a_course_withdraws_its_solutions_but_one_and_the_work_stays(tmp_path, visit):
    pages = {"index.md": EVERY_KIND + USES_RELU + QUIZ.format("open", "    solution: shown\n")}
    with serving(build_site(write_course(tmp_path, pages))) as address:
        lesson = visit(address, before=SAVE_DATA)
        for name, right in (("total", (1, 2)), ("open", (1,))):
            lesson[name].pick(*right)
            assert lesson[name].check() == "correct"
            lesson[name].button("solution").click()
        expect(lesson.page.locator(".lesson-solution:visible")).to_have_count(2)

        lesson.page.goto("about:blank")  # a build empties the site's folder
        build_site(write_course(tmp_path, pages, {"solutions": False}))
        lesson.open("?again")  # within a second of the first build, the server would call the page unchanged
        expect(lesson["total"].root).to_have_attribute("data-verdict", "correct")
        expect(lesson["open"].root.locator(".lesson-solution")).to_contain_text("yes")
        expect(lesson.page.locator(".lesson-solution, [data-do=solution]")).to_have_count(2)
        for name in ("peak", "many", "normalise", "mean", "relu", "sum", "total"):
            spec = json.loads(lesson[name].root.get_attribute("data-spec"))
            assert "solution" not in json.loads(b64decode(spec["secret"]))

        with lesson.page.expect_download() as download:
            lesson["use"].button("download").click()
        script = download.value.path().read_text("utf-8")
        assert "def relu(x):\n    ..." in script and "np.maximum" not in script

        _, site = build_course(tmp_path / "mkdocs.yml", tmp_path / "again")
        Trial(next(item for item in site.pages["index.md"].lesson.items if item.id == "many"), lesson["many"]).run()
        expect(lesson["many"].root).to_have_attribute("data-verdict", "correct")


def test_one_exercise_withholds_its_solution_in_every_language(tmp_path):
    original = QUIZ.format("closed", "    solution: hidden\n") + QUIZ.format("open", "")
    pages = {"index.md": original, "index.de.md": QUIZ.format("closed", "") + QUIZ.format("open", "")}
    site = build_site(write_course(tmp_path, pages))
    for page in ("index.html", "de/index.html"):
        closed, opened = (site / page).read_text("utf-8").split('data-lesson="open"')
        assert 'data-do="solution"' not in closed and 'data-do="solution"' in opened
