// Material downloads and indexes the whole course's text on every load. On a lesson, that can wait for a search.

export function holdSearchIndex(): void {
  if (/[?&][qh]=/.test(location.search)) return; // a shared search, or words to highlight
  const released = new Promise((release) => {
    const wanted = (event: Event) =>
      (event.target as Element).closest?.("form[name=search], #__search") && release(event);
    for (const type of ["focusin", "change"]) addEventListener(type, wanted);
    if (document.activeElement?.closest("form[name=search]")) release(undefined);
  });
  // Material has no setting for it, so its request is caught on the way out.
  globalThis.XMLHttpRequest = class extends XMLHttpRequest {
    #held = false;

    override open(method: string, url: string | URL, async = true, ...login: (string | null | undefined)[]): void {
      this.#held = async && `${url}`.endsWith("/search_index.json");
      super.open(method, url, async, ...login);
    }

    override send(body?: Document | XMLHttpRequestBodyInit | null): void {
      if (this.#held) released.then(() => super.send());
      else super.send(body);
    }
  };
}
