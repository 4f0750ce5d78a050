"""The latent mixture of strategies (section S2). Only `model` and `sampler` import PyMC."""
