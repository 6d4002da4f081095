"""axe-core, on the engine's widgets."""

from pathlib import Path

from lessonkit.toolchain import npm

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def violations(page, scheme=None, within=".lesson"):
    if scheme:
        page.add_style_tag(content="* { transition: none !important }")
        page.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
    if not page.evaluate("'axe' in window"):
        page.evaluate((npm.install(Path(__file__).parent / "axe") / "axe-core/axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("([within, runOnly]) => axe.run(within, {runOnly})", [within, WCAG_22_AA])["violations"]
    return [f"{rule['id']}: {node['html'][:200]} {node['failureSummary']}" for rule in found for node in rule["nodes"]]
