"""Runs benchmark suites, and leaves their results in build/bench."""

import argparse
import importlib
import pkgutil

import suites
from kit.bench import open_bench


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--quick", action="store_true", help="small inputs, one run each")
    arguments = parser.parse_args()
    if unknown := set(arguments.suite) - set(known):
        parser.error(f"no suite {', '.join(unknown)}; there are {', '.join(known)}")
    for name in arguments.suite or known:
        with open_bench(name, arguments.quick) as bench:
            importlib.import_module(f"suites.{name}").run(bench)


if __name__ == "__main__":
    main()
