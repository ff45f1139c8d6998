// Retired nodes with a label, a property or a name that Reelgraph did not give them.
// $properties has those that it gives each label. A film has no entry, as its digest covers them.
MATCH (n:Retired {reelgraph: 'loaded'})
WITH n, $properties[[label IN labels(n) WHERE label IN keys($properties)][0]] AS usual
WHERE size(labels(n)) > 2 OR any(name IN keys(n) WHERE NOT name IN usual)
   OR (n:RetiredUser AND n.name <> 'User ' + n.@userId)
RETURN labels(n) AS labels, properties(n) AS properties
