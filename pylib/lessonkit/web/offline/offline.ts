// Fills the cache that the service worker answers from: with each visited lesson, and on request with the whole course.

import { type Course, COURSE_URL, loadCourse } from "../page/course.ts";
import { button, element } from "../page/dom.ts";
import { ASSETS, megabytes, savesData, say, settings, SITE } from "../page/settings.ts";
import { milestones } from "../python/client.ts";
import { canonical, isImmutable, openCache } from "./addresses.ts";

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
const visits = new EventTarget();
let pythonHasStarted = false;
let timer: ReturnType<typeof setTimeout>;
let saving = Promise.resolve();

async function startServiceWorker(): Promise<Cache> {
  await navigator.serviceWorker.register(`${SITE}lessonkit-offline.js`);
  await navigator.serviceWorker.ready;
  return openCache(SITE);
}

const readLedger = async (cache: Cache): Promise<Ledger | undefined> => (await cache.match(LEDGER))?.json();

/** Hosts keep some files to themselves, such as `_headers` and `CNAME`. Only pages and assets must be there. */
async function isEssential(url: string): Promise<boolean> {
  const { pages } = await loadCourse();
  return isImmutable(url, SITE) || url === COURSE_URL || pages.some((page) => canonical(SITE + page.url) === url);
}

async function saveFile(cache: Cache, url: string): Promise<void> {
  const response = await fetch(url, { cache: isImmutable(url, SITE) ? "force-cache" : "no-cache" });
  // A browser refuses to open a page from a response that is marked as redirected, so the copy is a new one.
  if (response.ok) return cache.put(url, response.redirected ? new Response(response.body, response) : response);
  const withheld = [403, 404, 410].includes(response.status) && !await isEssential(url);
  if (!withheld) throw new Error(`${url}: HTTP ${response.status}`);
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
        const outdated = renew && !isImmutable(url, SITE);
        if (outdated || !await cache.match(url, { ignoreVary: true })) await saveFile(cache, url);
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
  const last = await readLedger(cache);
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

async function keepVisit(page: string, data: string[], downloads: string[]): Promise<void> {
  const [cache, course] = await Promise.all([startServiceWorker(), loadCourse()]);
  if (course.build !== settings.build) return; // this tab is older than the site
  const known = new Set(Object.keys(course.files).map(address));
  const loaded = performance.getEntriesByType("resource").map((entry) => entry.name);
  const seen = [...loaded, ...fetchedByPython, SITE + settings.search].map(canonical); // the index may be held back
  // What has been downloaded already comes first. With Save-Data, nothing else does.
  const python = [...course.start.map(address), ...savesData ? [] : [...course.runtime.map(address), ...data]];
  const wanted = [`${page}.html`, `${ASSETS}cells.json`, ...seen, ...savesData ? [] : downloads];
  const files = wanted.filter((url) => known.has(url));
  if (!known.has(`${page}.html`)) files.unshift(page);
  await save(cache, [COURSE_URL, ...files, ...pythonHasStarted ? python : []]);
  if (!savesData) await catchUp(cache, course);
  document.documentElement.dataset.lessonKept = page;
  visits.dispatchEvent(new Event("saved"));
}

function keepSoon(): void {
  const page = canonical(location.href), data = [...settings.data, ...settings.packages].map((name) => ASSETS + name);
  const downloads = [...document.querySelectorAll<HTMLElement>("[data-lesson-preamble], [data-lesson-notebook]")]
    .map(({ dataset }) => ASSETS + (dataset.lessonPreamble ?? dataset.lessonNotebook));
  clearTimeout(timer);
  // Lessons run without it, so a browser that refuses is not worth a message.
  timer = setTimeout(
    () => saving = saving.then(() => keepVisit(page, data, downloads)).catch(() => {}),
    AFTER_START_MS,
  );
}

milestones.addEventListener("ready", () => {
  if (!pythonHasStarted) keepSoon();
  pythonHasStarted = true;
});
milestones.addEventListener("fetched", (event) => {
  fetchedByPython.add(ASSETS + (event as CustomEvent).detail);
  keepSoon();
});

async function isSaved(course: Course): Promise<boolean> {
  const ledger = await openCache(SITE).then(readLedger).catch(() => undefined);
  return ledger?.whole === true && ledger.edition === course.edition;
}

async function mountButton(place: Element, left: AbortSignal): Promise<void> {
  const course = await loadCourse();
  const sizes = new Map(Object.entries(course.files).map(([file, size]) => [address(file), size]));
  const total = [...sizes.values()].reduce((sum, size) => sum + size);
  const status = element("p", { role: "status", tabIndex: -1 });

  /** Saving, a new deployment and another tab all change what is true. */
  async function showState(): Promise<void> {
    const saved = await isSaved(course);
    if (saveAll.ariaDisabled === "true") return;
    if (saved || saveAll.hidden) status.textContent = saved ? say("offline_saved") : "";
    if (saved && document.activeElement === saveAll) status.focus();
    saveAll.hidden = saved;
  }

  const saveAll = button(say("offline", { size: megabytes(total) }), async () => {
    if (saveAll.ariaDisabled === "true") return;
    saveAll.ariaDisabled = "true";
    let loaded = 0;
    const advance = (url: string) => {
      status.textContent = say("offline_saving", {
        percent: Math.floor(100 * (loaded += sizes.get(url) ?? 0) / total),
      });
    };
    const cache = await startServiceWorker().catch(() => undefined);
    if (cache) {
      const saveCourse = () =>
        save(cache, [COURSE_URL, ...sizes.keys()], advance, true).then(() => catchUp(cache, course, true));
      // In turn with the visit's own saving, which writes the ledger too.
      await (saving = saving.then(saveCourse).catch(() => void (status.textContent = say("offline_failed"))));
    } else status.textContent = say(isSecureContext ? "offline_blocked" : "offline_insecure");
    saveAll.ariaDisabled = "false";
    await showState();
  });
  await showState();
  place.classList.add("lesson-panel");
  place.replaceChildren(saveAll, status);
  document.addEventListener("visibilitychange", showState, { signal: left });
  visits.addEventListener("saved", showState, { signal: left });
}

export function mountOffline(left: AbortSignal): void {
  // On a lesson, Python's own download goes first.
  if (!settings.warm || pythonHasStarted || savesData) keepSoon();
  for (const place of document.querySelectorAll("[data-lesson-offline]")) mountButton(place, left).catch(() => {});
}
