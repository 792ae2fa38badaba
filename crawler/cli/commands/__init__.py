"""One thin module a command group. Each has a Typer `app`, and imports late."""
