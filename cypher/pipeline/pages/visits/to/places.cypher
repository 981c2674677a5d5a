// Add them up by place, the most important first.
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, user, place, caption, role, role_since, role_until, kind, locality, country, named_by, osm, lat, lon, area_m, importance, visits, hours

WITH user, place, count(*) AS visits, sum(end - start) / 3600.0 AS hours
ORDER BY place.importance DESC, hours DESC, place.id
WITH collect({user: user.name, place: place, visits: visits, hours: hours}) AS found
UNWIND found[$skip..$skip + $limit] AS each
WITH size(found) AS total, each, each.place AS place
RETURN total, each.user AS user, place.id AS place, place.caption AS caption, place.role AS role,
       toString(place.role_since) AS role_since, toString(place.role_until) AS role_until, place.kind AS kind,
       place.locality AS locality, place.country AS country, place.named_by AS named_by, place.osm AS osm,
       place.location.latitude AS lat, place.location.longitude AS lon, place.area_m AS area_m,
       place.importance AS importance, each.visits AS visits, each.hours AS hours
