"""Reaches into what the page has saved for its next start, to prove that it is used, or to damage it."""

import json

# Waits until the entry is there, and saves it again after `change` has had its way with `bytes` and `headers`.
_EDIT = """(async () => {
  const cache = await caches.open("lessonkit-python:/"), url = "/assets/lessonkit/" + NAME;
  let saved;
  for (let tries = 0; !(saved = await cache.match(url)); tries++) {
    if (tries > 900) throw new Error("It was never saved.");
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  let bytes = new Uint8Array(await saved.arrayBuffer());
  const headers = new Headers(saved.headers);
  CHANGE;
  await cache.put(url, new Response(bytes, { headers }));
})()"""


def edit(name, change):
    return _EDIT.replace("NAME", json.dumps(name)).replace("CHANGE", change)


# A Python that has started from the marked snapshot finds a docstring changed.
MARK = edit(
    "snapshot",
    """const text = new TextDecoder("latin1").decode(bytes);
    for (const { index } of text.matchAll(/The one entry point/g)) bytes[index] = 33""",
)
UNMARKED = """caches.match("/assets/lessonkit/snapshot").then((saved) => saved?.text())
  .then((text) => text?.includes("The one entry point"))"""
PRINT_MARK = "import lessonkit.runner.engine as engine; print(engine.__doc__.startswith('!'))"
