MATCH (m:@Movie)
UNWIND keys(m) AS name
WITH name, max(m) AS example
WHERE NOT name IN $taken
RETURN name, example[name] AS value
