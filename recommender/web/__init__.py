"""The HTTP API and the page: parse, call the facade, render."""

from recommender.web.app import create_app

__all__ = ["create_app"]
