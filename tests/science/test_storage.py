import numpy as np
import pytest
from hypothesis import given

from schemas.decoding import load
from schemas.storage import pack, pack_data, unpack, unpack_data
from schemas.study import StudySchema
from tests.support import generated


@generated.seeded(30)
@given(generated.studies())
def test_a_stored_study_opens_whole(json):
    def parts(study):
        return vars(study) | {"roster": vars(study.roster), "trials": study.trials.columns()}

    study = load(StudySchema(), json)
    np.testing.assert_equal(parts(unpack_data(pack_data(study))), parts(study))


def test_a_newer_format_is_not_misread():
    with pytest.raises(RuntimeError, match="newer"):
        unpack(pack({"version": 2}, {}))
