// Keep those that have no topic.

WITH post, score WHERE NOT (post)-[:ABOUT]->()
