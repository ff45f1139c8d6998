MATCH (r:Reelgraph)
RETURN properties(r) AS state
