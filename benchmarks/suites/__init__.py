"""One module for each suite of `make bench`, with a function `run(bench: Bench)`."""
