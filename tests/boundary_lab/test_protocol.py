import io

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from boundary_lab.protocol import Channel, Predictor


def sent(*messages):
    channel = Channel(None, pipe := io.BytesIO())
    for message in messages:
        channel.send(message)
    return pipe.getvalue()


@pytest.mark.parametrize(
    "array",
    [np.arange(10).reshape(2, 5).T, np.zeros((3, 0)), np.array([np.nan, -np.inf]), np.array(["甲", "b\n"])],
)
def test_arrays_arrive_exactly_at_any_depth(array):
    channel = Channel(io.BytesIO(sent({"a": [{"b": array}], "c": np.array([True])}, {"n": np.int8(3)})), None)
    first = channel.receive()
    np.testing.assert_array_equal(first["a"][0]["b"], array, strict=True)
    assert first["c"].tolist() == [True] and channel.receive() == {"n": 3} and channel.receive() is None


def test_a_message_that_is_cut_short_means_that_the_sender_has_ended():
    whole = sent({"points": np.ones(2)})
    assert all(Channel(io.BytesIO(whole[:end]), None).receive() is None for end in range(len(whole)))


def test_objects_are_never_sent():
    with pytest.raises(TypeError):
        sent({"labels": np.array([object()])})


def test_a_model_may_have_any_number_of_features():
    X = np.random.default_rng(0).normal(size=(30, 5))
    model = LogisticRegression().fit(X, np.where(X[:, 4] > 0, "b", "a"))
    reply = Predictor(model, ["a", "b"], X).reply({"points": X, "scores": True})
    assert np.array_equal(model.classes_[reply["winners"]], model.predict(X))
    assert np.array_equal(reply["scores"], model.predict_proba(X))
