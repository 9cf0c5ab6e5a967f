"""Join two acoustic models, so that the phones of both can compete in one graph."""

from collections.abc import Mapping
from dataclasses import replace

from elocute import _engine
from elocute.audio import load
from elocute.audio.recording import Samples
from elocute.errors import ModelError
from elocute.models.acoustic import AcousticModel


def second_phone(phone: str) -> str:
    """The name in a pair's graphs of a phone of the second model. No model's own has a space."""
    return f"second {phone}"


class ModelPair:
    """Immutable, so threads can share it.

    The two maps give a phone its nearest in the other model, which stands for it as a triphone's
    context; silence does for any other. The second model lends only the phones in `to_first`.
    """

    def __init__(
        self,
        first: AcousticModel,
        second: AcousticModel,
        to_second: Mapping[str, str],
        to_first: Mapping[str, str],
    ) -> None:
        _check_joinable(first, second)
        self._first, self._second = first, second
        self._normalisation = _engine.ObserveOptions(second.typical_speech)
        phones = (*first.phones, *map(second_phone, to_first))
        in_first = (*first.phones, *to_first.values())
        in_second = (*(to_second.get(phone, "SIL") for phone in first.phones), *to_first)
        hmms = _engine.pair_hmms(
            first.hmms,
            second.hmms,
            [first.phone_index[phone] for phone in in_first],
            [second.phone_index[phone] for phone in in_second],
            len(first.base_state),
        )
        # Only for building graphs, which `scorer` scores: its mixtures are the first model's.
        self.graph_model = replace(
            first, phones=phones, phone_index={p: i for i, p in enumerate(phones)}, hmms=hmms
        )

    def scorer(self, samples: Samples, seen: _engine.Observation) -> _engine.StateScorer:
        """Both models' senones on one scale, from samples as the first model took and saw them."""
        first, second = self._first, self._second
        features = self._second_features(samples, seen.features.frames)
        return _engine.PairScorer(
            _engine.MixtureScorer(first.mixtures, seen.features),
            len(first.phones) * first.states,
            _engine.MixtureScorer(second.mixtures, features),
            len(second.phones) * second.states,
        )

    def plain_table(self, samples: Samples, first_plain: _engine.Frames) -> _engine.Frames:
        """Extend a table of the first model's context-independent states with the second's."""
        second, ours = self._second, len(first_plain.array)
        theirs = len(second.phones) * second.states
        features = self._second_features(samples, first_plain.frames)
        rough = _engine.HalfRateScorer(second.mixtures, features)
        both = _engine.PairScorer(_engine.TableScorer(first_plain), ours, rough, theirs)
        return both.score_all(ours + theirs)

    def _second_features(self, samples: Samples, frames: int) -> _engine.Frames:
        """By the second model's own front end, whose window may give a frame more or fewer."""
        rates = self._first.settings.sample_rate, self._second.settings.sample_rate
        if rates[0] != rates[1]:
            samples = load(samples, *rates).samples
        features = self._second.front_end.observe(samples, self._normalisation).features
        if features.frames == frames:
            return features
        return _engine.Frames(features.array.take(range(frames), axis=1, mode="clip"))


def _check_joinable(first: AcousticModel, second: AcousticModel) -> None:
    for what, ours, theirs in (
        ("states per phone", first.states, second.states),
        ("frames a second", 1 / first.seconds(1), 1 / second.seconds(1)),
    ):
        if ours != theirs:
            raise ModelError(
                f"the two models cannot share a graph: {first.name} has {ours:g} {what}, "
                f"and {second.name} has {theirs:g}"
            )
