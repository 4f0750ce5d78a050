"""What a user can set about a fit."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from eigmix.arrays import Floats

DEFAULT_SEED = 1


@dataclass(frozen=True)
class FlooredLogNormal:
    """floor + LogNormal, whose log has this mean and standard deviation."""

    floor: float
    log_mean: float
    log_sd: float

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        return self.floor + rng.lognormal(self.log_mean, self.log_sd, count)


@dataclass(frozen=True)
class Priors:
    """shares ~ Dirichlet(concentration), and temperature ~ Gamma(alpha, rate alpha / mu).

    At temperature 0 every strategy is guessing, and the floors keep the prior away from there.
    """

    concentration: float = 1.0
    alpha: FlooredLogNormal = FlooredLogNormal(4.0, 1.0, 0.75)
    mu: FlooredLogNormal = FlooredLogNormal(3.0, 1.0, 1.0)

    def temperature_quantile(self, p: float) -> float:
        """Of a temperature's prior, over its hyperpriors."""
        return float(_temperatures(self)[int(p * _PRIOR_DRAWS)])


_PRIOR_DRAWS = 100_000


@lru_cache(maxsize=4)
def _temperatures(priors: Priors) -> Floats:
    rng = np.random.default_rng(0)
    alpha, mu = priors.alpha.draw(rng, _PRIOR_DRAWS), priors.mu.draw(rng, _PRIOR_DRAWS)
    return np.sort(rng.gamma(alpha, mu / alpha))


@dataclass(frozen=True)
class Sampling:
    """`draws` and `tune` are for each chain. `retries` bounds the runs after the first."""

    chains: int = 4
    draws: int = 5_000
    tune: int = 500
    target_accept: float = 0.8
    retries: int = 2


PRESETS = {"default": Sampling(), "paper": Sampling(draws=20_000, tune=2_000)}


@dataclass(frozen=True)
class FitSettings:
    phases: tuple[str, ...]
    strategies: tuple[str, ...]
    seed: int = DEFAULT_SEED
    priors: Priors = Priors()
    sampler: Sampling = Sampling()
