"""Jobs: their store, leases, the Celery app and its tasks."""
