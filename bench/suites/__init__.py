"""Outside test sets, as the benchmark and the conformance runners both read them."""
