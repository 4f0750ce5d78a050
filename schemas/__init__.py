"""The wire: bytes in, eigmix objects out, and results back to bytes."""
