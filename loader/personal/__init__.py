"""One person's ratings, from a service's export or a table they typed. `read` is the way in."""

from loader.personal.imported import Imported
from loader.personal.sources import read

__all__ = ["Imported", "read"]
