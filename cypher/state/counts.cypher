RETURN COUNT { (:@User) } AS users,
       COUNT { (:@Movie) } AS movies,
       COUNT { ()-[:@RATED]->(:@Movie) } AS ratings,
       COUNT { (n:@Actor WHERE n.reelgraph IS NOT NULL) } AS actors,
       COUNT { (n:@Director WHERE n.reelgraph IS NOT NULL) } AS directors,
       COUNT { (n:@Genre WHERE n.reelgraph IS NOT NULL) WHERE (n)<-[:@IN_GENRE]-() } AS genres,
       COUNT { ()-[:@VIEWED]->(:@Movie) } AS views
