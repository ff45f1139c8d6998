MATCH (:@User)-[r:@RATED]-(:@Movie)
RETURN min(@stars) AS lowest, max(@stars) AS highest
