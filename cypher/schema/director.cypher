CREATE CONSTRAINT reelgraph_director IF NOT EXISTS FOR (n:Director) REQUIRE n.directorId IS UNIQUE
