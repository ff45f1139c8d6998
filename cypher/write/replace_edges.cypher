// A row is an owner's id, and a map from its targets' ids to values. $places has where each id is in $targets.
// Edges that stay are updated in place, so that a query which runs meanwhile still finds them.
WITH [id IN $targets | COLLECT { MATCH (n:@target WHERE @is(n.@targetKey, id)) WHERE @targetIsOurs RETURN n }[0]] AS targets
UNWIND $rows AS row
MATCH (owner:@owner WHERE @is(owner.@ownerKey, row[0]))
WHERE @ownerIsOurs
WITH targets, owner, row[1] AS wanted
CALL (owner, wanted) {
  MATCH (owner)-[edge:@relationship {@mark}]->(n:@target WHERE @targetIsOurs)
  WITH edge, toString(n.@targetKey) AS id
  WITH edge, id, wanted[id] AS value
  FOREACH (_ IN CASE WHEN value <> edge.@property THEN [1] END | SET edge.@property = value)
  FOREACH (_ IN CASE WHEN value IS NULL THEN [1] END | DELETE edge)
  RETURN collect(id) AS had
}
UNWIND [id IN keys(wanted) WHERE NOT id IN had] AS id
WITH owner, targets[$places[id]] AS target, wanted[id] AS value
WHERE target IS NOT NULL  // it may have been deleted since training read it
CREATE (owner)-[:@relationship {@property: value@andMark}]->(target)
