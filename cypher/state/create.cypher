MERGE (r:Reelgraph {singleton: true})
ON CREATE SET r += $state
