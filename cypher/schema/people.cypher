CREATE INDEX reelgraph_@name IF NOT EXISTS FOR (n:@User) ON (n.reelgraph)
