"""The kinds of job, one module each. Only the worker's pool child imports them."""
