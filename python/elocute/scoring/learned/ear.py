"""Listen with the mixtures and the frame network together."""

from functools import cache
from typing import NamedTuple

from elocute import _engine
from elocute.models import network, store
from elocute.recognition.listener import Listener
from elocute.recognition.prompt import Prompt
from elocute.scoring.learned.miscues import (
    OTHER_SPEECH,
    WRONG_PHONE,
    Script,
    Trail,
    follow,
    miscue_graph,
)

KIND = "frame network"
FILE = "frames-en-us.npz"
PRIOR_FRAMES = 30.0  # how much the average recording's mean counts in a recording's own


class FrameModel(NamedTuple):
    """The network, and the average mean of the log energies that it was trained on."""

    network: _engine.Network
    prior_mean: list[float]


class Hearing(NamedTuple):
    """The reader's trail, and both kinds of evidence as [context-independent states, frames]."""

    trail: Trail
    log_posteriors: _engine.Frames
    mixture_ratios: _engine.Frames
    observation: _engine.Observation


@cache
def shipped_frame_model() -> FrameModel:
    stored = store.load(store.SHIPPED / FILE, KIND)
    return FrameModel(
        network.build(network.unpack(stored)["frames"], quantise=True),
        stored.settings["prior_mean"],
    )


class Ear:
    """Immutable, so threads can share it."""

    def __init__(self, listener: Listener, frames: FrameModel) -> None:
        model = self.model = listener.model
        self._lexicon = listener.lexicon
        self._network = frames.network
        self.normalisation = _engine.ObserveOptions(
            model.typical_speech, 1, frames.prior_mean, PRIOR_FRAMES
        )
        self._joint = _engine.JointOptions(
            base_state=model.base_state,
            states=model.states,
            silence=model.silence,
            garbage=model.phone_index[WRONG_PHONE],
            mixture_weight=0.4,
            network_weight=1.0,
            floor=-12,
            garbage_penalty=5.0,
            background=model.phone_index[OTHER_SPEECH],
            background_penalty=3.9,
        )

    def plan(self, prompt: Prompt) -> Script:
        readings = prompt.readings(self._lexicon)
        return Script(prompt.tokens, readings, miscue_graph(self.model, readings))

    def scorers(
        self, observation: _engine.Observation
    ) -> tuple[_engine.JointScorer, _engine.NetworkScorer]:
        neural = _engine.NetworkScorer(self._network, observation.log_energies)
        mixtures = _engine.HalfRateScorer(self.model.mixtures, observation.features)
        return _engine.JointScorer(mixtures, neural, self._joint), neural

    def listen(self, script: Script, observation: _engine.Observation) -> Hearing:
        joint, neural = self.scorers(observation)
        trail = follow(self.model, script, joint)
        return Hearing(trail, neural.posteriors, joint.mixture_ratios, observation)
