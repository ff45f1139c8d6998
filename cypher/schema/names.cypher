// The saved queries name these. Neo4j warns of a name that it has never seen, at every run of such a query.
CALL db.createRelationshipType('RATED')
CALL db.createRelationshipType('VIEWED')
CALL db.createRelationshipType('WATCHED')
CALL db.createRelationshipType('ENTERED')
CALL db.createProperty('rating')
CALL db.createProperty('likelyId')
CALL db.createProperty('sameAs')
