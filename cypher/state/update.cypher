MATCH (r:Reelgraph)
SET r += $state
