// Hands Neo4j Browser the connection that follows the # of this address, which is never sent to any server.
const given = new URLSearchParams(location.hash.slice(1));
const id = "$$discovery";
const connection = { id, name: id, type: "bolt", authEnabled: true, username: "neo4j" };
connection.host = `bolt://127.0.0.1:${Number(given.get("port"))}`;
connection.password = given.get("password");
localStorage.setItem(
  "neo4j.connections",
  JSON.stringify({ allConnectionIds: [id], connectionsById: { [id]: connection }, activeConnection: id }),
);
// No welcome frame above the guide, and no query that changes the graph.
const settings = JSON.parse(localStorage.getItem("neo4j.settings") ?? "{}");
localStorage.setItem("neo4j.settings", JSON.stringify({ ...settings, initCmd: "", useReadTransactions: true }));
// The server tells Browser to fetch the style too, but a query that is run first would get Browser's own.
localStorage.setItem("neo4j.grass", JSON.stringify(STYLE));
location.replace("/browser/");
