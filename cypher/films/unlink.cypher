UNWIND $ids AS id
MATCH (:@Movie {@movieId: id})-[r:@relationship]-()
DELETE r
