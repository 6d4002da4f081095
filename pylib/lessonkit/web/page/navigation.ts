// Follows Material's instant navigation, which swaps a page's content and keeps its scripts, and so Python, alive.

import { adoptSettings, readSettings, settings, SITE } from "./settings.ts";

interface Addresses {
  next(url: URL): void;
}

const material = globalThis as { document$?: { subscribe(listener: () => void): void }; location$?: Addresses };

function followedInThisTab(click: MouseEvent): HTMLAnchorElement | undefined {
  const link = (click.target as Element).closest?.("a");
  if (click.metaKey || click.ctrlKey || click.shiftKey || click.altKey) return;
  return link instanceof HTMLAnchorElement && link.href && !link.target && !link.hasAttribute("download")
    ? link
    : undefined;
}

/** Material is instant only where the site's address equals `site_url`, port and path included. Cover the rest. */
function followLinksAnywhere(addresses: Addresses): void {
  document.addEventListener("click", (event) => {
    const link = followedInThisTab(event);
    if (!link || event.defaultPrevented) return;
    const url = new URL(link.href);
    if (!url.href.startsWith(SITE) || !/(\/|\.html)$/.test(url.pathname) || url.pathname === location.pathname) return;
    event.preventDefault();
    history.replaceState({ x: scrollX, y: scrollY }, "");
    history.pushState(null, "", url);
    addresses.next(url);
  });
}

/**
 * Material answers its first change of address by loading the content again, even if only the anchor differs.
 * That would end whatever is running, so anchors are left to the browser until the learner has changed pages.
 */
function keepAnchorsFromMaterial(addresses: Addresses): void {
  const page = (url: string) => url.split("#")[0];
  const first = page(location.href), next = addresses.next.bind(addresses);
  let handedOver = false;
  addresses.next = (url) => (handedOver ||= page(url.href) !== first) && next(url);
  addEventListener("click", (event) => {
    const link = followedInThisTab(event);
    if (handedOver || !link || page(link.href) !== first) return;
    if (link.hash) link.addEventListener("click", (click) => click.stopPropagation(), { once: true });
    else handedOver = true; // a link to the page itself does mean to load it again
  }, { capture: true });
}

/** `mount` is called once for each page. Its signal fires when the learner leaves that page. */
export function onEachPage(mount: (left: AbortSignal) => void): void {
  let content: Element | null | undefined;
  let visit = new AbortController();

  function arrived(): void {
    const next = document.querySelector("[data-md-component=container]");
    if (next === content) return;
    const navigated = content !== undefined;
    content = next;
    visit.abort();
    const nextSettings = readSettings();
    // A new deployment or another course must not meet these scripts, and another language needs its own header.
    const fits = nextSettings?.build === settings.build && nextSettings.lang === settings.lang;
    if (!fits || (navigated && new URL(nextSettings.top, location.href).href !== SITE)) return location.reload();
    adoptSettings(nextSettings);
    visit = new AbortController();
    mount(visit.signal);
  }

  function start(): void {
    arrived();
    material.document$?.subscribe(arrived);
    const instant = document.getElementById("__config")?.textContent?.includes('"navigation.instant"');
    if (!instant || !material.location$) return;
    followLinksAnywhere(material.location$);
    keepAnchorsFromMaterial(material.location$);
  }

  // In a task of its own, since Material's work for the page makes this one long enough.
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => setTimeout(start));
  else start();
}
