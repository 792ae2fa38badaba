"""The add-ons. Each is a folder here and a line in `ADDONS`, and has any of these parts:

commands.py   `GROUPS`, its Typer groups. Every command imports it, so it imports little
routes.py     `FEATURE`, what it adds to the service
hook.py       `hook(visit)`, a crawl's `PageHook`. A setting named after the add-on turns it on
tables.py     its tables. Their migrations are in the catalog's one chain
templates/, static/
"""

ADDONS = (
    "contexts",
    "images",
    "posts",
)
