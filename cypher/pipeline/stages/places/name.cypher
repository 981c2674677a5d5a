// Name the places that the user has not named, after the venue of most of their visits. A venue that is only an id
// gives its category. A home takes a name only from half its visits, since people check in next door.
// Parameter $user: a user's name. Example: "ada"

MATCH (:User {name: $user})-[:MADE]->(visit)-[:AT]->(place WHERE place.name IS NULL)
WITH place, CASE
  WHEN visit.venue IS NULL OR visit.venue =~ '[0-9a-f]{16,}|[0-9]+|ChIJ[\\w-]{10,}' THEN visit.category
  ELSE visit.venue
END AS name
WHERE name IS NOT NULL
WITH place, name, count(*) AS visits ORDER BY visits DESC, name
WITH place, collect(name)[0] AS name, max(visits) AS visits
WHERE coalesce(place.role, '') <> 'home' OR 2 * visits >= place.frequency
SET place.name = name, place.caption = name
