// Every redirect, as a name without a weight.
// Returns: name, title, weight

MATCH (redirect:Redirect WHERE redirect.title IS :: STRING NOT NULL AND redirect.target IS :: STRING NOT NULL)
RETURN redirect.title AS name, redirect.target AS title, null AS weight
