"""Runs migrations on the connection that `versioning.upgrade` hands over, in its transaction."""

from alembic import context

from crawler.catalog.schema import VERSION_TABLE, metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,  # for its naming convention
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
