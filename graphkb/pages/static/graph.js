// The graph view, with D3. The address lists the nodes that were clicked, so Back takes a click back.
const svg = d3.select("#graph");
const start = JSON.parse(svg.attr("data-start"));
const scene = svg.append("g");
const [edgeLayer, nodeLayer] = [scene.append("g"), scene.append("g")];
const zoom = d3.zoom().scaleExtent([0.15, 3]).on("zoom", ({ transform }) => scene.attr("transform", transform));
const idOf = (node) => `${node.kind}:${node.name}`;
const shortened = (text) => ([...text].length > 28 ? `${[...text].slice(0, 27).join("")}…` : text);
const [nodes, edges] = [new Map(), new Map()];
let working = Promise.resolve();

svg.call(zoom).on("dblclick.zoom", null);
svg.append("marker").attr("id", "arrow").attr("viewBox", "0 0 8 8").attr("refX", 18).attr("refY", 4)
  .attr("markerWidth", 8).attr("markerHeight", 8).attr("orient", "auto").append("path").attr("d", "M0 0L8 4L0 8z");

async function expand(node) {
  const asked = new URLSearchParams(location.search);
  for (const name of ["open", "page", "kind", "name"]) asked.delete(name);
  const page = (node.pages ?? 0) + 1;
  const response = await fetch(`/neighbours.json?${asked}&${new URLSearchParams({ kind: node.kind, name: node.name, page })}`);
  node.failed = !response.ok;
  if (node.failed) return;
  const found = await response.json();
  Object.assign(node, { pages: page, left: found.left });
  found.nodes.forEach((each, at) => {
    const angle = 2.4 * (nodes.size + at);
    const near = { x: node.x + 60 * Math.cos(angle), y: node.y + 60 * Math.sin(angle) };
    if (!nodes.has(idOf(each))) nodes.set(idOf(each), { ...each, ...near });
    for (const [name, outgoing] of each.links) {
      const [source, target] = outgoing ? [node, nodes.get(idOf(each))] : [nodes.get(idOf(each)), node];
      edges.set(JSON.stringify([idOf(source), name, idOf(target)]), { source, target, name });
    }
  });
  d3.forceSimulation([...nodes.values()])
    .force("edges", d3.forceLink([...edges.values()]).distance(150))
    .force("apart", d3.forceManyBody().strength(-450).distanceMax(500))
    .force("room", d3.forceCollide((each) => 24 + 2.2 * shortened(each.caption).length))
    .force("flat", d3.forceY().strength(0.04))
    .stop().tick(200);
}

function place() {
  edgeLayer.selectAll("line").attr("x1", (edge) => edge.source.x).attr("y1", (edge) => edge.source.y)
    .attr("x2", (edge) => edge.target.x).attr("y2", (edge) => edge.target.y);
  edgeLayer.selectAll("text").attr("x", (edge) => (edge.source.x + edge.target.x) / 2).attr("y", (edge) => (edge.source.y + edge.target.y) / 2);
  nodeLayer.selectAll("g").attr("transform", (node) => `translate(${node.x} ${node.y})`);
}

function draw(chosen) {
  edgeLayer.selectAll("line").data(edges.values()).join("line").attr("marker-end", "url(#arrow)");
  const own = [...edges.values()].filter((edge) => edge.source === chosen || edge.target === chosen);
  const named = d3.groups(own, (edge) => (edge.source === chosen ? edge.target : edge.source))
    .map(([, same]) => ({ ...same[0], name: [...new Set(same.map((edge) => edge.name))].join(", ") }));
  edgeLayer.selectAll("text").data(named).join("text").text((edge) => edge.name);
  nodeLayer.selectAll("g").data(nodes.values(), idOf).join((entered) => {
    const group = entered.append("g").attr("tabindex", 0).attr("role", "button").attr("aria-label", (node) => `${node.kind}: ${node.caption}`);
    group.append("title").text((node) => node.caption);
    group.append("rect").attr("class", "hit").attr("x", -22).attr("y", -14).attr("width", 44).attr("height", 46);
    group.append("circle").attr("r", (node) => (node.kind === "post" ? 7 : 11));
    group.append("text").attr("y", 27).text((node) => shortened(node.caption));
    const drag = d3.drag().on("drag", ({ x, y }, node) => (Object.assign(node, { x, y }), place()));
    return group.call(drag).on("click", (_, node) => choose(node)).on("keydown", (event, node) => {
      if (event.key === "Enter" || event.key === " ") (event.preventDefault(), choose(node));
    });
  }).attr("class", (node) => `node node-${node.kind}${node === chosen ? " chosen" : ""}`);
  place();
  fit(chosen);
  const note = d3.select("#chosen").text("");
  note.append("a").attr("href", chosen.href).text(chosen.caption);
  const rest = chosen.left ? `has ${chosen.left.toLocaleString("en")} more neighbours; click it again for the next.` : "shows all its neighbours.";
  note.append("span").text(` ${chosen.failed ? "could not be expanded; reload the page to see why." : rest}`);
}

// Shows everything if its captions stay readable, and else what lies around the chosen node.
function fit(chosen) {
  const [box, { width, height }] = [nodeLayer.node().getBBox(), svg.node().getBoundingClientRect()];
  const whole = Math.min(1.1, width / (box.width + 20), height / (box.height + 20));
  const [x, y] = whole < 0.7 ? [chosen.x, chosen.y] : [box.x + box.width / 2, box.y + box.height / 2];
  svg.call(zoom.transform, d3.zoomIdentity.translate(width / 2, height / 2).scale(Math.max(whole, 0.7)).translate(-x, -y));
}

function choose(node) {
  working = working.then(async () => {
    if (node.left !== 0) {
      const address = new URL(location);
      address.searchParams.append("open", idOf(node));
      history.pushState(null, "", address);
      await expand(node);
    }
    draw(node);
  });
}

function restore() {
  working = working.then(async () => {
    nodes.clear();
    edges.clear();
    let node = { ...start, x: 0, y: 0 };
    await expand(nodes.set(idOf(node), node).get(idOf(node)));
    for (const id of new URLSearchParams(location.search).getAll("open")) {
      if (nodes.has(id)) await expand((node = nodes.get(id)));
    }
    draw(node);
  });
}

addEventListener("popstate", restore);
restore();
