// Who talks to whom, and who is alike? The strongest ties, and then the most similar pairs.

WITH '' AS name  // Type a name between the quotes, or leave them empty for everyone.
MATCH pair = (user:User)-[link:INTERACTS_WITH|SIMILAR_TO]->(other:User)
WHERE name IN ['', user.name, other.name]
RETURN pair ORDER BY coalesce(link.replies + link.reposts + link.mentions, link.score) DESC LIMIT 20
