// Link posts to their languages.
// Parameter $languages: each code with the keys of its posts. Example: {"en": ["9a1f"]}

UNWIND keys($languages) AS code
MERGE (language:Language {code: code})
WITH language, code
UNWIND $languages[code] AS key
MATCH (post:Post {key: key})
CREATE (post)-[:WRITTEN_IN]->(language)
