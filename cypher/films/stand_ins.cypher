// Beside an attached graph, Reelgraph's edges lead to a node of its own, which has the film's id and no title.
UNWIND $ids AS id
MERGE (m:@Movie {@movieId: id})
ON CREATE SET m.reelgraph = 'loaded'
