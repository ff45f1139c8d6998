// $taken has the properties that mean something to Reelgraph. A very long list, such as an embedding, is left out.
@movies
RETURN collect([id, [name IN keys(m) WHERE NOT name IN $taken
                       AND CASE WHEN m[name] IS :: LIST<ANY> THEN size(m[name]) <= $longest ELSE true END |
                     [name, m[name]]]]) AS movies
