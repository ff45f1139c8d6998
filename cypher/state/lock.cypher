// A write that changes the state starts here. The SET takes the node's lock, so those run one at a time
// and each sees the state that the one before it left.
MATCH (r:Reelgraph)
SET r.singleton = true
RETURN properties(r) AS state
