// Charts without a mouse. A chart is one stop for the Tab key, and the arrow keys then move among its bars. A touch
// chooses the nearest bar. Either way the readout gives the bar's figures, and leads to its rows.
const readout = document.querySelector("#readout");
let [bars, read, touched] = [[], null, false];

function show(bar) {
  read?.classList.remove("read");
  read = bar;
  readout.hidden = !bar;
  if (!bar) return;
  bar.classList.add("read");
  readout.querySelector("span").textContent = bar.querySelector("title").textContent;
  const [link, href] = [readout.querySelector("a"), bar.getAttribute("href")];
  href ? link.setAttribute("href", href) : link.removeAttribute("href");
}

const beside = (step) => bars[bars.indexOf(read) + step] ?? read;

function distance(bar, { clientX, clientY }) {
  const { left, right, top, bottom } = bar.getBoundingClientRect();
  return Math.hypot(Math.max(left - clientX, clientX - right, 0), Math.max(top - clientY, clientY - bottom, 0));
}

addEventListener("pointerdown", ({ pointerType }) => (touched = pointerType !== "mouse"), true);
addEventListener("keydown", ({ key }) => ((touched = false), key === "Escape" && show(null)), true);
for (const type of ["focusin", "click"]) {
  addEventListener(type, ({ target }) => target.closest?.("[data-arrows], #readout") || show(null));
}
for (const button of readout.querySelectorAll("button")) {
  button.addEventListener("click", () => show(beside(Number(button.value))));
}

for (const chart of document.querySelectorAll("[data-arrows]")) {
  const own = [...chart.querySelectorAll("a")];
  own.forEach((bar, at) => bar.setAttribute("tabindex", at ? "-1" : "0"));
  chart.addEventListener("focusin", ({ target }) => {
    if (own.includes(target) && target.matches(":focus-visible")) (bars = own), show(target);
  });
  chart.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    const next = step && !event.altKey && own[own.indexOf(document.activeElement) + step];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  });
  chart.addEventListener("click", (event) => {
    if (!touched || !own.length) return;
    event.preventDefault();
    bars = own;
    show(own.reduce((best, bar) => (distance(bar, event) < distance(best, event) ? bar : best)));
  });
}
