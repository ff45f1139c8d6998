MATCH (m:RetiredMovie)
RETURN collect([m.@movieId, m.reelgraphDigest]) AS digests
