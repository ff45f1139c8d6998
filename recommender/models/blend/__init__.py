"""The default recommender. `model` joins the parts beside it."""
