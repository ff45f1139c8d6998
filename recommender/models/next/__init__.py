"""What a user will watch next. `model` joins the `transitions` and the walk with a small `network`."""
