UNWIND $rows AS row
MATCH (e:Director {directorId: row[0]})
SET e.likes = row[1]
