"""Jobs and routes that misbehave on request, for tests in which the science is beside the point."""
