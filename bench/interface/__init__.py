"""The parts of `adapter.py`. Faults of the benchmark's side raise `ValueError` or `OSError`."""
