// Delete those of some users' phrases that none of their posts spells any more. A post that stays may have had one in
// other words, and is then to get its results anew.
// Parameter $users: names. Example: ["ada"]

MATCH (user:User WHERE user.name IN $users)-[:HAS_PHRASE]->(phrase:Phrase)
WHERE NOT EXISTS {
  (phrase)<-[link:SAYS]-(post) WHERE substring(post.text, link.start, link.end - link.start) = ltrim(phrase.text, '#')
}
FOREACH (post IN [(phrase)<-[:SAYS]-(post) | post] | REMOVE post.written)
DETACH DELETE phrase
