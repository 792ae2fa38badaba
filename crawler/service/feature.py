"""What a module of `routes`, or an add-on, adds to the service, and what its routes are given."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, TypeVar

from fastapi import APIRouter, Depends, Request
from prometheus_client import CollectorRegistry

from crawler.attributes.topics import Topic
from crawler.catalog.model import Entry
from crawler.catalog.store import Catalog
from crawler.service.guesses import Guesses
from crawler.settings import Settings

Subject = TypeVar("Subject")


@dataclass(frozen=True)
class NavLink:
    """An entry of the navigation. Lower places come first."""

    text: str
    path: str
    place: int = 50


@dataclass(frozen=True)
class Section(Generic[Subject]):
    """A part of another feature's page. It is left out when `context` gives None."""

    template: str
    context: Callable[["Service", Subject], Mapping[str, Any] | None] = lambda *_: {}
    place: int = 50


@dataclass(frozen=True)
class Feature:
    routers: tuple[APIRouter, ...] = ()
    open_routers: tuple[APIRouter, ...] = ()  # need no token, so they must guard themselves
    open_files: tuple[str, ...] = ()  # in static/, for the pages of `open_routers`
    navigation: tuple[NavLink, ...] = ()
    stylesheets: tuple[str, ...] = ()  # in static/, for all of the operator's pages
    layouts: Mapping[str, str] = field(default_factory=dict)  # for failures under a top folder
    form_sections: tuple[Section[Entry], ...] = ()
    topic_sections: tuple[Section[Topic], ...] = ()
    background: tuple[Callable[["Service"], AbstractContextManager[object]], ...] = ()


@dataclass(frozen=True)
class Service:
    catalog: Catalog
    settings: Settings
    features: tuple[Feature, ...]
    metrics: CollectorRegistry = field(default_factory=CollectorRegistry)
    guesses: Guesses = field(default_factory=Guesses)


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(service_of)]
