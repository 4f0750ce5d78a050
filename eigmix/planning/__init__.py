"""Studies that have not been run: simulating a design, and what fits of it would find."""
