MATCH (n:Reelgraph|ReelgraphGate)
DETACH DELETE n
