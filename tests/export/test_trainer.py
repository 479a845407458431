from dataclasses import replace

import pytest
import torch

from tabverify.errors import InputError
from tabverify_export.trainer import Settings, _learning_rate, predict, train

SETTINGS = Settings(epochs=3, learning_rate=5e-3, batch_size=8, device="cpu")


def test_a_resumed_run_learns_exactly_what_an_unbroken_one_does(tiny_bert, labelled, tmp_path):
    features, labels = zip(*labelled, strict=True)
    whole, broken, resumed = tiny_bert(), tiny_bert(), tiny_bert()
    train(whole, labelled, SETTINGS, tmp_path / "whole.pt")
    assert predict(whole, features).argmax(1).tolist() == list(labels)

    steps = iter([None] * 7)
    broken.register_forward_pre_hook(lambda *_: next(steps))
    with pytest.raises(StopIteration):
        train(broken, labelled, replace(SETTINGS, save_seconds=0), tmp_path / "broken.pt")
    calls = []
    resumed.register_forward_pre_hook(lambda *_: calls.append(1))
    train(resumed, labelled, SETTINGS, tmp_path / "broken.pt")
    assert len(calls) == 18 - 7
    assert (predict(resumed, features) == predict(whole, features)).all()


def test_a_checkpoint_of_other_data_is_refused(tiny_bert, labelled, tmp_path):
    train(tiny_bert(), labelled[:4], SETTINGS, tmp_path / "run.pt")
    with pytest.raises(InputError, match="other data"):
        train(tiny_bert(), labelled[4:8], SETTINGS, tmp_path / "run.pt")


def test_frozen_embeddings_stay(tiny_bert, labelled, tmp_path):
    model = tiny_bert()
    train(model, labelled[:8], replace(SETTINGS, freeze_embeddings=True), tmp_path / "run.pt")
    assert torch.equal(model.get_input_embeddings().weight, tiny_bert().get_input_embeddings().weight)


def test_a_rate_for_each_epoch():
    settings = Settings(epochs=3, learning_rate=(3.0, 2.0, 1.0))
    assert [_learning_rate(settings, step, 6) for step in range(6)] == [3, 3, 2, 2, 1, 1]
