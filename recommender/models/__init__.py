"""Arrays in, arrays out, no I/O. Scoring needs only NumPy; SciPy and Numba load for fitting."""
