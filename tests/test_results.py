"""The quick way to make a record gives just what its class does."""

import pickle
from dataclasses import FrozenInstanceError

import pytest

from elocute.results import Phone, Word, maker


@pytest.mark.parametrize(
    ("record", "values"), [(Phone, ("AE", "æ", 0.1, 0.2)), (Word, ("a", (0, 1), None, None, ()))]
)
def test_a_made_record_is_the_frozen_record_itself(record, values):
    made, called = maker(record)(*values, score=7), record(*values, score=7)
    assert (type(made), made, hash(made)) == (record, called, hash(called))
    assert pickle.loads(pickle.dumps(made)) == called
    with pytest.raises(FrozenInstanceError):
        made.score = 8
