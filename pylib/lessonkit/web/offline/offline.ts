// Fills the cache that the service worker answers from: with each visited lesson, and on request with the whole course.

import { type Course, COURSE_URL, loadCourse } from "../page/course.ts";
import { button, element } from "../page/dom.ts";
import { ASSETS, COURSE, megabytes, savesData, say, settings, SITE } from "../page/settings.ts";
import { milestones } from "../python/client.ts";
import { canonical, isImmutable } from "./immutable.ts";

const AFTER_START_MS = 500;
const PARALLEL = 3;
const LEDGER = `${ASSETS}saved`;

/** Which deployment the cache was last brought up to. */
interface Ledger {
  edition: string;
  files: string[];
  whole: boolean;
}

const address = (file: string) => canonical(new URL(file.split("/").map(encodeURIComponent).join("/"), SITE).href);
const fetchedByPython = new Set<string>();
let pythonHasStarted = false;
let timer: ReturnType<typeof setTimeout>;
let saving = Promise.resolve();

async function openCache(): Promise<Cache> {
  await navigator.serviceWorker.register(`${SITE}lessonkit-offline.js`);
  await navigator.serviceWorker.ready;
  return caches.open(COURSE);
}

/** Tries every file, and then rejects if any failed. */
async function save(
  cache: Cache,
  urls: string[],
  saved: (url: string) => void = () => {},
  renew = false,
): Promise<void> {
  const left = [...new Set(urls)];
  let failure: unknown;
  await Promise.all(Array.from({ length: PARALLEL }, async () => {
    for (let url; (url = left.shift());) {
      try {
        const immutable = isImmutable(url, SITE);
        if ((renew && !immutable) || !await cache.match(url, { ignoreVary: true })) {
          await cache.add(new Request(url, { cache: immutable ? "force-cache" : "no-cache" }));
        }
        saved(url);
      } catch (error) {
        failure = error;
      }
    }
  }));
  if (failure) throw failure;
}

/** After a new deployment, renew the saved pages, and drop the files that neither it nor the one before uses. */
async function catchUp(cache: Cache, course: Course, whole?: boolean): Promise<void> {
  const last: Ledger | undefined = await (await cache.match(LEDGER))?.json();
  const files = Object.keys(course.files).map(address), current = new Set(files);
  if (last && last.edition !== course.edition) {
    const cached = (await cache.keys()).map((request) => request.url);
    const runtime = cached.some((url) => url.endsWith(".wasm.bin")) ? course.runtime.map(address) : [];
    await save(cache, last.whole ? files : [...runtime, ...cached.filter((url) => current.has(url))], undefined, true);
    const kept = new Set([...files, ...last.files, COURSE_URL]);
    await Promise.all(cached.filter((url) => !kept.has(url)).map((url) => cache.delete(url)));
  }
  const ledger: Ledger = { edition: course.edition, files, whole: whole ?? last?.whole ?? false };
  await cache.put(LEDGER, new Response(JSON.stringify(ledger)));
}

async function keepVisit(page: string, data: string[]): Promise<void> {
  const [cache, course] = await Promise.all([openCache(), loadCourse()]);
  if (course.build !== settings.build) return; // this tab is older than the site
  const known = new Set(Object.keys(course.files).map(address));
  const loaded = performance.getEntriesByType("resource").map((entry) => entry.name);
  const seen = [...loaded, ...fetchedByPython, SITE + settings.search].map(canonical); // the index may be held back
  // What has been downloaded already comes first. With Save-Data, nothing else does.
  const python = [...course.start.map(address), ...savesData ? [] : [...course.runtime.map(address), ...data]];
  await save(cache, [page, COURSE_URL, ...seen.filter((url) => known.has(url)), ...pythonHasStarted ? python : []]);
  if (!savesData) await catchUp(cache, course);
  document.documentElement.dataset.lessonKept = page;
}

function keepSoon(): void {
  const page = canonical(location.href), data = settings.data.map((name) => ASSETS + name);
  clearTimeout(timer);
  // Lessons run without it, so a browser that refuses is not worth a message.
  timer = setTimeout(() => saving = saving.then(() => keepVisit(page, data)).catch(() => {}), AFTER_START_MS);
}

milestones.addEventListener("ready", () => {
  if (!pythonHasStarted) keepSoon();
  pythonHasStarted = true;
});
milestones.addEventListener("fetched", (event) => {
  fetchedByPython.add(ASSETS + (event as CustomEvent).detail);
  keepSoon();
});

async function mountButton(place: Element): Promise<void> {
  const course = await loadCourse();
  const sizes = new Map(Object.entries(course.files).map(([file, size]) => [address(file), size]));
  const total = [...sizes.values()].reduce((sum, size) => sum + size);
  const status = element("p", { role: "status" });
  const saveAll = button(say("offline", { size: megabytes(total) }), async () => {
    if (saveAll.ariaDisabled === "true") return;
    saveAll.ariaDisabled = "true";
    let loaded = 0;
    const advance = (url: string) => {
      status.textContent = say("offline_saving", {
        percent: Math.floor(100 * (loaded += sizes.get(url) ?? 0) / total),
      });
    };
    const cache = await openCache().catch(() => undefined);
    const outcome = cache &&
      save(cache, [COURSE_URL, ...sizes.keys()], advance, true).then(() => catchUp(cache, course, true));
    status.textContent = say(await outcome?.then(() => "offline_saved", () => "offline_failed") ?? "offline_blocked");
    saveAll.ariaDisabled = "false";
  });
  place.classList.add("lesson-panel");
  place.replaceChildren(saveAll, status);
}

export function mountOffline(): void {
  // On a lesson, Python's own download goes first.
  if (!settings.warm || pythonHasStarted || savesData) keepSoon();
  for (const place of document.querySelectorAll("[data-lesson-offline]")) mountButton(place).catch(() => {});
}
