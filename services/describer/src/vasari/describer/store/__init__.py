"""The describer's tables. Each function takes a connection, and runs inside its caller's transaction."""
