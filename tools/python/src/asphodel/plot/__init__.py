"""The figures of `asphodel-plot`. Each function returns a matplotlib Figure."""
