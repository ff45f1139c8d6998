DROP @what reelgraph_@name IF EXISTS
