// What the nodes of a label are like: how many have the key, and the properties of the first of them.
CALL () { MATCH (n:@label WHERE n.reelgraph IS NULL) RETURN count(n) AS nodes, count(n.@key) AS keyed, count(DISTINCT n.@key) AS keys }
CALL () {
  MATCH (n:@label WHERE n.reelgraph IS NULL)
  WITH n LIMIT $sample
  RETURN collect(keys(n)) AS properties, collect(DISTINCT valueType(n.@key)) AS keyTypes
}
RETURN nodes, keyed, keys, properties, keyTypes
