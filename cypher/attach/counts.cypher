// Neo4j keeps these counts, as long as a pattern has one label and a direction.
RETURN COUNT { (:@User) } AS users,
       COUNT { ()-[:@RATED]->(:@Movie) } + COUNT { ()<-[:@RATED]-(:@Movie) } AS ratings,
       COUNT { ()-[:@VIEWED]->(:@Movie) } + COUNT { ()<-[:@VIEWED]-(:@Movie) } AS views
