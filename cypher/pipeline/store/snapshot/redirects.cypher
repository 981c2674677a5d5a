// Read out the redirects, in the notation of the bulk importer.
// Returns: title, target

MATCH (redirect:Redirect)
RETURN redirect.title AS title,
       redirect.target AS target
