"""People's own ratings: the one thing here that cannot be downloaded again."""
