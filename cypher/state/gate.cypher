// A write for users starts here. It locks one of many gates, so that it holds up nobody at the others,
// while a load or a move of people, which locks them all, can wait for it. Slow writes have gates apart.
OPTIONAL MATCH (u:@User {@userId: $userId})
WITH CASE WHEN $slow OR COUNT { (u)-->() } > $heavy THEN $slowGate ELSE $quickGate END AS number
MATCH (gate:ReelgraphGate {number: number})
SET gate.number = number
WITH gate
MATCH (r:Reelgraph)
RETURN properties(r) AS state
