"""web/theme.js takes work from Material's script. The theme must still do all that it did."""

from playwright.sync_api import expect

SHEETS = "[...document.querySelectorAll('link[rel=stylesheet]')]"


def test_the_scroll_bars_follow_the_palette(visit, publish):
    palette = [
        {"scheme": scheme, "toggle": {"icon": "material/weather-night", "name": f"Leave {scheme}"}}
        for scheme in ("default", "slate", "own")
    ]
    page = visit(publish({"index.md": "# Hi"}, theme={"name": "material", "font": False, "palette": palette})).page
    for left, colours in (("default", "dark"), ("slate", "normal"), ("own", "light")):
        page.get_by_title(f"Leave {left}").click()
        expect(page.locator("html")).to_have_css("color-scheme", colours)
    expect(page.locator("body[data-md-color-switching]")).to_have_count(0)


def test_instant_navigation_keeps_the_stylesheets(visit, course):
    page = visit(course, "course/").page
    page.evaluate(f"void (window.sheets = {SHEETS})")
    page.locator(".md-nav--primary").get_by_role("link", name="Architecture").click()
    expect(page.locator("h1")).to_contain_text("Architecture")
    assert page.evaluate(f"sheets.length > 2 && {SHEETS}.every((link, n) => link === sheets[n] && link.sheet)")
