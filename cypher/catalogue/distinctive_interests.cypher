// Which interests set a user apart from the cohort? Each one's weight, less its mean weight among the others who have any.
// Parameter $user: a user's name. Example: "ada"
// Returns: term, kind, lead, weight, others

MATCH (user:User {name: $user})
WITH user, COUNT { MATCH (other:User WHERE other <> user) WHERE EXISTS { (other)-[:INTERESTED_IN]->(:Article) } } AS cohort
MATCH (user)-[mine:INTERESTED_IN|ACTIVATES]->(subject WHERE subject:Article OR mine:ACTIVATES)
WITH subject, mine, cohort,
     [(subject)<-[theirs]-(other:User) WHERE type(theirs) = type(mine) AND other <> user | theirs.weight] AS weights
RETURN subject.title AS term, CASE WHEN subject:Article THEN 'article' ELSE 'category' END AS kind,
       round(mine.weight - reduce(sum = 0.0, each IN weights | sum + each) / CASE cohort WHEN 0 THEN 1 ELSE cohort END, 6) AS lead,
       mine.weight AS weight, size(weights) AS others
ORDER BY lead DESC, term, kind
