"""The first rung: which catalogue field a question asks for, and what the record says there."""
