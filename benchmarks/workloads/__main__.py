"""`python -m benchmarks.workloads MODULE.FUNCTION ARGUMENT...` prints the seconds that the work took."""

import sys
import time
from importlib import import_module

if __name__ == "__main__":
    module, function = sys.argv[1].split(".")
    work = getattr(import_module(f".{module}", __package__), function)(*sys.argv[2:])
    start = time.perf_counter()
    work()
    print(time.perf_counter() - start)
