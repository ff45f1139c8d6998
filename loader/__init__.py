"""Files in, `Dataset` out. `loader.sources.read` is the way in.

This file imports nothing, because answering uses `errors`, `packed` and the title matcher without pandas.
"""
