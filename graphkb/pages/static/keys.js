// A chart is one stop for the Tab key. The arrow keys then move among its bars.
for (const chart of document.querySelectorAll("[data-arrows]")) {
  const links = [...chart.querySelectorAll("a[href]")];
  links.forEach((link, at) => link.setAttribute("tabindex", at ? "-1" : "0"));
  chart.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    const next = step && !event.altKey && links[links.indexOf(document.activeElement) + step];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  });
}
