// Edges to retired nodes, of a type or with a property that Reelgraph did not give them.
// $edges has the types that it writes from each label, each with its properties.
MATCH (a:Retired|@User WHERE a:Retired OR a.reelgraph = 'entered')
WITH a, $edges[[label IN labels(a) WHERE label IN keys($edges)][0]] AS usual
MATCH (a)-[r]->(b)
WHERE (usual[type(r)] IS NULL OR any(name IN keys(r) WHERE NOT name IN usual[type(r)])) AND (a:Retired OR b:Retired)
RETURN type(r) AS type, properties(r) AS properties,
       labels(a) AS startLabels, @idOfA AS start, labels(b) AS endLabels, @idOfB AS end
