// deno-lint-ignore-file no-var
// Ends each page's head, and takes from Material's script the work that would hold up a page.
(function (root) {
  // It makes these two changes itself, but later, when each restyles the whole page.
  root.className += " js-focus-visible";
  [].forEach.call(document.querySelectorAll("link[rel=stylesheet]"), function (link) {
    if (link.getAttribute("href") !== link.href) link.setAttribute("href", link.href);
  });

  // Its tag for the scroll bars' colours would restyle the page twice. A style on the root does the same job.
  document.head.appendChild = function (node) {
    if (node.name !== "color-scheme" || node.content) return Node.prototype.appendChild.call(this, node);
    return Object.defineProperty(node, "content", { set: root.style.setProperty.bind(root.style, "color-scheme") });
  };

  // It downloads and indexes the whole course's text on every load. While Python starts, that can wait for a search.
  var wanted = new Promise(function (resolve) {
    if (!self.lessonkitEarly || /[?&][qh]=/.test(location.search)) resolve(); // a shared search, or words to highlight
    function look(event) {
      if (event.target.closest && event.target.closest("form[name=search], #__search")) resolve();
    }
    addEventListener("focusin", look);
    addEventListener("change", look);
  });
  var index = /search.search_index\.json$/, open = XMLHttpRequest.prototype.open;
  var inThisLanguage = JSON.parse(document.querySelector("meta[name=lessonkit]").content).search;
  XMLHttpRequest.prototype.open = function (method, url, async) {
    if (async === false || !index.test(url)) return open.apply(this, arguments);
    this.send = wanted.then.bind(wanted, this.send.bind(this));
    return open.call(this, method, String(url).replace(index, inThisLanguage));
  };
})(document.documentElement);
