/** Replace the cached copy of a script, which may be broken. Loading it afterwards will show what is still wrong. */
export const pastCaches = (url: string) =>
  fetch(url, { cache: "reload" }).then((response) => response.blob()).catch(() => {});
