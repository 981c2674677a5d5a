// Keep those that have no topic.
// Parameter $codebook: a codebook's name; null for the main set. Default: null

WITH post, score WHERE NOT EXISTS { (post)-[about:ABOUT|CODED]->(topic) WHERE coalesce(topic.set = $codebook, about:ABOUT) }
