"""What a user can do, as functions. The command line and the service call these."""
