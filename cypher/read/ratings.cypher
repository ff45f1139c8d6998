// A record per user: the driver spends far more on a record than on a list's item.
// A movie goes by its internal id, as reading a property of each would double the time. A view has NaN stars.
@users
CALL (u) {
  MATCH (u)-[r:@events]-@to(m)
  RETURN collect(id(m)) AS movies, collect(coalesce(@stars, NaN)) AS ratings,
         @times AS times, @sequences AS sequences
}
RETURN toString(u.@userId) AS user, movies, ratings, times, sequences
