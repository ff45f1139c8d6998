CREATE CONSTRAINT reelgraph_state IF NOT EXISTS FOR (n:Reelgraph) REQUIRE n.singleton IS UNIQUE
