// At which kinds of place does a user spend their time? Kinds from a map are © OpenStreetMap contributors.
// Parameter $user: a user's name. Example: "ada"
// Returns: kind, places, visits, hours

MATCH (:User {name: $user})-[:MADE]->()-[:AT]->(place WHERE place.kind IS NOT NULL)
WITH DISTINCT place
RETURN place.kind AS kind, count(*) AS places, sum(place.frequency) AS visits,
       round(sum(place.intensity_s) / 3600.0, 1) AS hours
ORDER BY hours DESC, kind
