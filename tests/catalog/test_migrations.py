import subprocess
import sys

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from crawler.addon_loader import load_parts
from crawler.catalog import tables, versioning
from crawler.catalog.schema import VERSION_TABLE, metadata


def test_the_migrations_make_exactly_the_declared_tables(catalog):
    def declared(name, kind, _):
        return kind != "table" or not ("_words" in name or name.startswith("procrastinate_"))

    load_parts("tables")
    options = {"version_table": VERSION_TABLE, "include_name": declared, "compare_type": True}
    with catalog.reading() as connection:
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, metadata) == []
    assert tables.forms.forms in metadata.sorted_tables


def test_revisions_form_one_line_in_the_order_of_their_file_names():
    scripts = ScriptDirectory(str(versioning.MIGRATIONS))
    assert len(scripts.get_heads()) == 1
    newest_first = [script.revision for script in scripts.walk_revisions()]
    assert tuple(reversed(newest_first)) == versioning.known_revisions()


def test_opening_an_up_to_date_catalog_does_not_import_alembic(catalog, db_url):
    code = (
        "import sys; from crawler.catalog.store import open_catalog;"
        "open_catalog(sys.argv[1]).close(); print('alembic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, db_url], text=True) == "False\n"
