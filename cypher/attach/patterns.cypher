// The kinds of edge at some of a label's nodes.
MATCH (n:@label)
WITH n LIMIT $sample
CALL (n) { MATCH (n)-[r]-() RETURN r LIMIT $sample }
RETURN DISTINCT labels(startNode(r))[0] AS start, type(r) AS type, labels(endNode(r))[0] AS end
