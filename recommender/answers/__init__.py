"""From trained arrays to the rows that people read. Only NumPy is imported, to keep answering light."""
