import numpy as np

from benchmarks.calibration import calibrate


def test_a_short_simulation_based_calibration():
    table = calibrate(60)
    assert len(table) == 17
    assert min(p for _, p, _, _ in table.values()) > 0.01 / len(table)
    for phase in ["learning", "test"]:
        coverage = np.mean([row[2] for key, row in table.items() if key[0] == phase])
        assert 0.92 < coverage < 0.98
