// Hands Neo4j Browser the connection that follows the # of this address, which is never sent to any server.
const given = new URLSearchParams(location.hash.slice(1));
const [id, port, password] = ["$$discovery", Number(given.get("port")), given.get("password")];
// No welcome frame above the tour, no relationships but those that were asked for, and no query that changes the graph.
const ours = { initCmd: "", autoComplete: false, useReadTransactions: true };
localStorage.setItem("neo4j.settings", JSON.stringify({ ...JSON.parse(localStorage.getItem("neo4j.settings") ?? "{}"), ...ours }));
// Browser could fetch the style itself, but a query that is run before it arrives would get Browser's own.
localStorage.setItem("neo4j.grass", JSON.stringify(STYLE));
if (password) {
  const connection = { id, name: id, type: "bolt", authEnabled: true, username: "neo4j", host: `bolt://127.0.0.1:${port}`, password };
  const connections = { allConnectionIds: [id], connectionsById: { [id]: connection }, activeConnection: id };
  localStorage.setItem("neo4j.connections", JSON.stringify(connections));
}
location.replace(password ? "/browser/" : `/browser/?connectURL=bolt://neo4j@127.0.0.1:${port}`);
