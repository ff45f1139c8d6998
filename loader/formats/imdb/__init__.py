"""IMDb's non-commercial files: titles, votes, directors and leading actors."""
