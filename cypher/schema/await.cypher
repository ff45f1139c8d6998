SHOW INDEXES YIELD name, state
WHERE name IN $names AND state = 'POPULATING'
RETURN name
