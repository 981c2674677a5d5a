// Draws places and trips with Leaflet. Tiles tell their server which area is being looked at, so they wait for a click.
const CREDIT = '<a href="https://www.openstreetmap.org/copyright" rel="noreferrer">© OpenStreetMap contributors</a>';

// Leaflet would read a string as HTML.
const asText = (text) => Object.assign(document.createElement("span"), { textContent: text });

function addPlaces(map, dots) {
  const markers = dots.map((dot) => {
    const look = { radius: 5 + 7 * dot.importance, className: `dot ${dot.role ?? "elsewhere"}` };
    const marker = L.circleMarker([dot.lat, dot.lon], look).bindTooltip(asText(dot.name), { direction: "top" });
    return marker.on("click", () => location.assign(dot.href));
  });
  L.featureGroup(markers.toReversed()).addTo(map);
  const names = L.layerGroup().addTo(map);
  // The most important places in view show their names, as far as those have room.
  map.on("moveend", () => {
    const taken = [];
    names.clearLayers();
    for (const dot of dots.filter((each) => map.getBounds().contains([each.lat, each.lon]))) {
      const at = map.latLngToContainerPoint([dot.lat, dot.lon]);
      at.half = 4 + 3.6 * dot.name.length;
      if (taken.length < 15 && taken.every((each) => Math.abs(each.x - at.x) > each.half + at.half || Math.abs(each.y - at.y) > 18)) {
        const look = { permanent: true, direction: "bottom", className: "name", offset: [0, 2] };
        names.addLayer(L.tooltip([dot.lat, dot.lon], look).setContent(asText(dot.name)));
        taken.push(at);
      }
    }
  });
}

function addStreets(map, credited) {
  map.createPane("streets").style.zIndex = 150;
  const renderer = L.canvas({ pane: "streets" });
  const layer = L.layerGroup([], { attribution: credited ? CREDIT : "Invented streets" }).addTo(map);
  let asked = 0;
  map.on("moveend", async () => {
    const mine = ++asked;
    const response = await fetch(`/streets.json?box=${map.getBounds().pad(0.1).toBBoxString()}`);
    const streets = response.ok ? await response.json() : [];
    if (mine !== asked) return;
    layer.clearLayers();
    for (const { line, rank } of streets) {
      const weight = rank < 5 ? 3 : rank === 5 ? 1.5 : 0.6;
      layer.addLayer(L.polyline(line, { renderer, weight, color: "#8a949e", opacity: 0.55, interactive: false }));
    }
    map.getContainer().dataset.streets = streets.length;
  });
}

for (const figure of document.querySelectorAll("figure.mapped")) {
  const element = figure.querySelector(".map");
  const { dots, lines, streets, credited } = JSON.parse(element.dataset.map);
  const map = L.map(element, { scrollWheelZoom: false, zoomSnap: 0.25, maxZoom: 19 });
  map.attributionControl.setPrefix(false);
  map.on("focus", () => map.scrollWheelZoom.enable()).on("blur", () => map.scrollWheelZoom.disable());
  L.control.scale({ imperial: false }).addTo(map);
  for (const { line, mode, assumed } of lines) {
    L.polyline(line, { className: `leg ${mode}${assumed ? " assumed" : ""}` }).bindTooltip(asText(mode), { sticky: true }).addTo(map);
  }
  addPlaces(map, dots);
  if (streets) addStreets(map, credited);

  const show = (region) => {
    const inside = dots.filter((dot) => region === "all" || dot.region === Number(region)).map((dot) => [dot.lat, dot.lon]);
    const travelled = region === "all" ? lines.flatMap((leg) => leg.line) : [];
    map.fitBounds([...inside, ...travelled], { padding: [50, 40], maxZoom: 16, animate: false });
  };
  const regions = figure.querySelector("select");
  regions?.addEventListener("change", () => show(regions.value));
  if (regions && lines.length) regions.value = "all";
  show(regions?.value ?? "all");

  figure.querySelector("button.tiles").addEventListener("click", ({ target }) => {
    // OpenStreetMap refuses a request that has no referrer. This one names the port, and no page.
    const tiles = L.tileLayer("https://tile.openstreetmap.org/{z}/{x}/{y}.png", { attribution: CREDIT, referrerPolicy: "origin", maxZoom: 19 });
    const note = asText("The tiles come from openstreetmap.org.");
    tiles.once("tileerror", () => (note.textContent = "openstreetmap.org gave no tiles.")).addTo(map);
    target.replaceWith(note);
  });
}
