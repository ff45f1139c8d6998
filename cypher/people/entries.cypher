MATCH (u:@User {@userId: $userId, reelgraph: 'entered'})
RETURN [(u)-[:@ENTERED]->(e) | [elementId(e), properties(e)]] AS entries
