// Remove the working nodes of a merge, also those that an interrupted one left.

MATCH (footprint:Footprint)
DETACH DELETE footprint
