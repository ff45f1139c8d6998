CREATE INDEX reelgraph_@name IF NOT EXISTS FOR (n:@label) ON (n.@key)
