// Which articles, categories and places fit a text? Those that matter to someone come first, and may have it anywhere.
// Parameter $users: names. Example: ["ada"]
// Parameter $text: what was typed. Example: "jazz"
// Parameter $starts: how a title may start. Example: ["jazz", "Jazz"]
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, kind, name, caption, people, user

CALL () {
  MATCH (user:User WHERE user.name IN $users)-[interest:INTERESTED_IN|ACTIVATES]->(subject WHERE subject:Article OR interest:ACTIVATES)
  WITH subject, count(*) AS people WHERE toLower(subject.title) CONTAINS toLower($text)
  RETURN subject, people, null AS user
  UNION ALL
  MATCH (user:User WHERE user.name IN $users)-[:MADE]->()-[:AT]->(subject)
  WITH DISTINCT user, subject
  WHERE any(each IN [subject.caption, subject.role, replace(subject.kind, '_', ' '), subject.locality, subject.country]
            WHERE toLower(each) CONTAINS toLower($text))
  RETURN subject, 1 AS people, user.name AS user
  UNION ALL
  UNWIND $starts AS start
  MATCH (subject:Article WHERE subject.title STARTS WITH start) RETURN subject, 0 AS people, null AS user
  UNION ALL
  UNWIND $starts AS start
  MATCH (subject:Category WHERE subject.title STARTS WITH start) RETURN subject, 0 AS people, null AS user
}
WITH subject, user, max(people) AS people, coalesce(subject.title, subject.caption) AS caption
ORDER BY toLower(caption) = toLower($text) DESC, people DESC, size(caption), caption, user
WITH collect({subject: subject, user: user, people: people, caption: caption}) AS found
UNWIND found[$skip..$skip + $limit] AS each
RETURN size(found) AS total, toLower([label IN labels(each.subject) WHERE label IN ['Article', 'Category', 'Place']][0]) AS kind,
       coalesce(each.subject.title, each.subject.id) AS name, each.caption AS caption, each.people AS people, each.user AS user
