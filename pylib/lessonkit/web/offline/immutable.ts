/** True of the site's files that are named after their content: ours, and Material's bundles. */
export function isImmutable(url: string, site: string): boolean {
  return url.startsWith(site) &&
    /^assets\/(lessonkit\/(?!course\.json)|[\w/]+\.[0-9a-f]{8}\.min\.)/.test(url.slice(site.length));
}

/** A page's address without what does not choose a file. */
export const canonical = (url: string) => url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
