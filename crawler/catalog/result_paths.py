"""The stored paths to each form's records, and the calls that were learned for forms."""

from dataclasses import asdict

import sqlalchemy as sa

from crawler.catalog.entries import call_to_json, find_row
from crawler.catalog.schema import now
from crawler.catalog.store import insert
from crawler.catalog.tables.forms import forms, result_paths
from crawler.forms.call import Call
from crawler.records.model import Paging, ResultPaths


def store_paths(connection: sa.Connection, form_id: int, paths: ResultPaths) -> None:
    values = {"paths": asdict(paths), "learned_at": now()}
    row = insert(connection, result_paths).values(
        form_id=find_row(connection, form_id).id, **values
    )
    connection.execute(row.on_conflict_do_update(index_elements=["form_id"], set_=values))


def store_call(connection: sa.Connection, form_id: int, call: Call | None) -> None:
    own = forms.c.id == find_row(connection, form_id).id
    connection.execute(forms.update().where(own), {"learned_call": call_to_json(call)})


def get_paths(connection: sa.Connection, form_id: int) -> ResultPaths | None:
    wanted = sa.select(result_paths.c.paths).where(result_paths.c.form_id == form_id)
    if (stored := connection.scalar(wanted)) is None:
        return None
    paging = stored["paging"] and Paging(**stored["paging"])
    return ResultPaths(**stored | {"paging": paging})
