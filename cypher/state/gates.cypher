// Locks every gate, making those that are missing. The caller holds the lock on the Reelgraph node.
UNWIND range(0, $gates - 1) AS number
MERGE (gate:ReelgraphGate {number: number, reelgraph: 'lock'})
SET gate.number = number
