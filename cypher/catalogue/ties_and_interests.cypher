// Do people who talk to each other share more interests? This is the mean cosine of their topics, and of their articles,
// for the pairs with a tie in either direction and for all other pairs.
// Returns: interests, tied_pairs, tied, other_pairs, others

UNWIND ['Topic', 'Article'] AS layer
CALL (layer) {
  MATCH (user:User)-[interest:INTERESTED_IN]->(subject WHERE layer IN labels(subject))
  WITH user, collect([subject, interest.weight]) AS vector, sqrt(sum(interest.weight ^ 2)) AS length
  UNWIND vector AS each
  WITH each[0] AS subject, sum(each[1] / length) AS total, sum((each[1] / length) ^ 2) AS own
  // The cosines of all pairs add up to this, so no pair needs looking at.
  RETURN sum(total ^ 2 - own) / 2 AS all, toInteger(round(sum(own))) AS people
}
CALL (layer) {
  MATCH (one:User)-[:INTERACTS_WITH]-(other:User WHERE one.name < other.name)
  WITH DISTINCT one, other
  WITH one, other, [user IN [one, other] | sqrt(reduce(sum = 0.0, weight IN
    [(user)-[interest:INTERESTED_IN]->(subject WHERE layer IN labels(subject)) | interest.weight] | sum + weight ^ 2))] AS lengths
  WHERE lengths[0] * lengths[1] > 0
  WITH reduce(sum = 0.0, product IN
    [(one)-[mine:INTERESTED_IN]->(subject WHERE layer IN labels(subject))<-[theirs:INTERESTED_IN]-(other) |
      mine.weight * theirs.weight] | sum + product) / lengths[0] / lengths[1] AS cosine
  RETURN count(*) AS tied_pairs, sum(cosine) AS tied
}
WITH layer, tied_pairs, tied, all - tied AS others, people * (people - 1) / 2 - tied_pairs AS other_pairs
RETURN toLower(layer) + 's' AS interests, tied_pairs, CASE WHEN tied_pairs > 0 THEN round(tied / tied_pairs, 4) END AS tied,
       other_pairs, CASE WHEN other_pairs > 0 THEN round(abs(others) / other_pairs, 4) END AS others
