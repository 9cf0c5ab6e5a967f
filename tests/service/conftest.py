"""The service, mounted in another app as a user would mount it."""

import httpx
import pytest
from fastapi import FastAPI

from elocute.service import create_app
from service.servers import serving


@pytest.fixture(scope="package")
def address():
    outer = FastAPI()
    outer.mount("/speech", create_app())
    with serving(outer) as root:
        yield f"{root}/speech/"


@pytest.fixture(scope="package")
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as made:
        yield made
