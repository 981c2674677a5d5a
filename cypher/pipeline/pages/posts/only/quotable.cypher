// Keep those whose audience is known.

WITH post, score WHERE post:Quotable
