// Keep those whose text may be shown.
// Parameter $readable: the labels that a post needs for its text to be shown. Example: ["Public", "KnownAudience"]

WITH post, score WHERE all(label IN $readable WHERE label IN labels(post))
