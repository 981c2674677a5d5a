// Delete the words and entities that no post has any more, since one may be a name or an address.

MATCH (unused:Word|Entity WHERE NOT (unused)--())
WHERE keys(unused) = ['text'] OR (unused:Entity AND size(keys(unused)) = 3 AND unused.key IS NOT NULL)
CALL (unused) { DELETE unused } IN TRANSACTIONS OF 10000 ROWS
