// Hands Neo4j Browser the password that follows the # of this address, which is never sent to any server.
const [id, host] = ["$$discovery", `127.0.0.1:${location.port}`];
const password = new URLSearchParams(location.hash.slice(1)).get("password");
// No welcome frame above the tour, and no relationships but those that were asked for.
const ours = { initCmd: "", autoComplete: false };
localStorage.setItem("neo4j.settings", JSON.stringify({ ...JSON.parse(localStorage.getItem("neo4j.settings") ?? "{}"), ...ours }));
// Browser could fetch the style itself, but a query that is run before it arrives would get Browser's own.
localStorage.setItem("neo4j.grass", JSON.stringify(STYLE));
if (password) {
  const connection = { id, name: id, type: "bolt", authEnabled: true, username: "neo4j", host: `bolt://${host}`, password };
  const connections = { allConnectionIds: [id], connectionsById: { [id]: connection }, activeConnection: id };
  localStorage.setItem("neo4j.connections", JSON.stringify(connections));
} else {
  localStorage.removeItem("neo4j.connections");
}
location.replace(password ? "/browser/" : `/browser/?connectURL=bolt://neo4j@${host}`);
