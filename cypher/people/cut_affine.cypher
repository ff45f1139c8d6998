MATCH (:@User {reelgraph: 'entered'})-[r:AFFINE]->()
DELETE r
