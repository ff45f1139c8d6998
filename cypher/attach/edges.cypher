// The properties of some edges between two labels, and of the nodes at their far end.
MATCH (:@Movie)-[r:@relationship]-(e:@label)
WITH r, e LIMIT $sample
RETURN count(r) AS edges, collect(keys(r)) AS properties, collect(keys(e)) AS farProperties
