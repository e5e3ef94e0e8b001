"""Long work that survives its process. `records` is the table, and `runner` works through it."""
