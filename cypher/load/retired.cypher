RETURN COUNT { (:Retired) } AS nodes
