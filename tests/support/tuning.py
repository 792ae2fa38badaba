"""Settings of the test processes that only save time."""

import functools
import hashlib
import os
import sys

import pytest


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


@pytest.fixture(scope="session")
def routes_built_once():
    """FastAPI builds every route anew for each application, which takes longer than most tests."""
    from fastapi import FastAPI

    built, include = {}, FastAPI.include_router

    def include_router(app, router):
        if id(router) in built:
            app.router.routes.append(built[id(router)][1])
        else:
            include(app, router)
            built[id(router)] = router, app.router.routes[-1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FastAPI, "include_router", include_router)
        yield
