"""Settings of the test processes that only save time."""

import gc
import os


def pytest_configure():
    # Workers and their commands inherit this. The matrices are small and the cores are taken, so
    # BLAS's own threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # A worker holds every library at once, and each full collection walks them all.
    gc.set_threshold(50_000, 20, 20)
