UNWIND $rows AS id
MATCH (:User {userId: id})-[r:RATED|WATCHED|AFFINE]->()
DELETE r
