"""Settings of the test processes that only save time."""

import functools
import hashlib
import os
import sys


def pytest_configure():
    # Workers and their commands inherit this. The matrices are small and the cores are taken, so
    # BLAS's own threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Container images often forbid bytecode files. Each process would then compile all our source.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # Signing in repeats the hash that was made for the password, and it is slow by design.
    hashlib.scrypt = functools.cache(hashlib.scrypt)
