"""The long-running parts: the API and pages, schedules, the webhook, workers and MCP."""
