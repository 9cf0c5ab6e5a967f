"""First-language variants, through `Scorer` and `calibrate`."""

import json
import pickle
import shutil
from statistics import fmean

import numpy as np
import pytest

from accents import SOUNDS, readings, wins
from elocute import Result, Scorer, demo
from elocute.batch import Row
from elocute.errors import ModelError, OptionError
from elocute.models import store
from elocute.models.loading import english_folder
from elocute.models.sphinx.parameters import read_codebooks
from elocute.scoring.nbest.curves import KIND, SHIPPED
from elocute.training.nbest import calibrate
from sphinx_files import write_floats

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")


@pytest.fixture(scope="module")
def said():
    return {
        "native": readings("en-us"),
        "by spelling": readings("es-419"),
        "by sounds": readings("es-419", SOUNDS),
    }


@pytest.fixture(scope="module")
def spanish(data):
    return data / "spanish-model"


@pytest.fixture(scope="module")
def rescaled(spanish, tmp_path_factory):
    """The same model over unliftered cepstra, which raises its log densities by 75 a frame."""
    folder = tmp_path_factory.mktemp("rescaled")
    for name in "mdef", "sendump", "transition_matrices":
        shutil.copyfile(spanish / name, folder / name)
    settings = (spanish / "feat.params").read_text()
    (folder / "feat.params").write_text(settings.replace("-lifter 22", "-lifter 0"))
    lifter = 1 + 11 * np.sin(np.pi * np.arange(13) / 22)
    for name, power in ("means", 1), ("variances", 2):
        books = read_codebooks(spanish / name)
        sizes = [len(books.values), 3, books.gaussians, 13, 13, 13]
        write_floats(folder / name, books.values.reshape(-1, 13) / lifter**power, sizes=sizes)
    return folder


def scorer_with(model, variants=None):
    return Scorer("nbest", native_language="es", native_model=model, variants=variants)


def test_the_variant_in_english_phones_needs_no_second_model(said):
    scorer = Scorer("nbest", native_language="es")
    assert wins(scorer, said["by spelling"])["spelling"] > 0.1
    assert wins(scorer, said["native"])["any"] < 0.05


@pytest.mark.parametrize(
    ("variants", "accent", "winner", "least"),
    [
        ("native-spelling", "by spelling", "native-spelling", 0.45),
        ("native-sounds", "by sounds", "native-sounds", 0.3),
        ("all", "by spelling", "native-spelling", 0.45),
        ("all", "by sounds", "native-sounds", 0.3),
    ],
)
def test_an_accent_makes_its_variant_win_and_a_native_reading_does_not(
    spanish, said, variants, accent, winner, least
):
    scorer = scorer_with(spanish, variants)
    accented, native = wins(scorer, said[accent]), wins(scorer, said["native"])
    assert accented[winner] >= max(least, 0.75 * accented["any"])
    assert native["any"] <= accented["any"] / 3
    assert wins(scorer, [(demo.AUDIO, demo.SAID)])["any"] == 0


def test_the_spanish_model_lowers_the_scores_of_an_accent(spanish, said):
    alone, paired = (
        fmean(scorer.score(*pair).scores.overall for pair in said["by sounds"][1:])
        for scorer in (Scorer("nbest"), scorer_with(spanish))
    )
    assert paired < 0.85 * alone


def test_variants_seldom_win_for_real_native_readers(spanish, corpus):
    pairs = [(row["audio"], row["text"]) for row in corpus("native/dev")[::16]]
    assert wins(scorer_with(spanish), pairs)["any"] < 0.015


def test_the_scale_of_the_native_model_does_not_matter(spanish, rescaled, said):
    for pair in said["native"] + said["by spelling"]:
        ours, theirs = (scorer_with(model).score(*pair).words for model in (spanish, rescaled))
        assert [word.variant for word in ours] == [word.variant for word in theirs]


def test_the_winner_survives_json_and_the_scorer_pickling(spanish, said):
    scorer = scorer_with(spanish, ["Native_Spelling", "spelling"])
    result = pickle.loads(pickle.dumps(scorer)).score(*said["by spelling"][1])
    assert result == scorer.score(*said["by spelling"][1])
    written = json.loads(json.dumps(result.to_dict()))
    assert "native-spelling" in [word.get("variant") for word in written["words"]]
    assert Result.from_dict(written) == result


def test_a_calibration_remembers_its_variants_and_native_model(spanish, rescaled, said, tmp_path):
    marked = [(pair, 10) for pair in said["native"] * 2] + [(p, 3) for p in said["by spelling"]]
    rows = [Row(str(i), *pair, {"accuracy": mark}) for i, (pair, mark) in enumerate(marked)]
    own = tmp_path / "own.npz"
    calibrate(rows, own, native_language="es", native_model=spanish, variants="native-sounds")
    scorer = Scorer("nbest", calibration=own, native_model=spanish)
    assert set(wins(scorer, said["by spelling"])) == {"any", "native-sounds"}
    with pytest.raises(OptionError, match="fitted with a native_model"):
        Scorer("nbest", calibration=own)
    with pytest.raises(ModelError, match="fitted with the native model"):
        Scorer("nbest", calibration=own, native_model=rescaled)


def test_a_calibration_that_names_only_a_language_has_the_spelling_variant(said, tmp_path):
    settings, arrays = store.load(SHIPPED, KIND)
    kept = {name: settings[name] for name in ("model", "selection", "scales")}
    store.save(tmp_path / "own.npz", KIND, {**kept, "native_language": "es"}, arrays)
    scorer = Scorer("nbest", calibration=tmp_path / "own.npz")
    assert set(wins(scorer, said["by spelling"])) == {"any", "spelling"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"variants": "all"}, "variants needs native_language"),
        ({"native_model": "folder"}, "native_model needs native_language"),
        ({"native_language": "es", "variants": "all"}, "needs native_model"),
        *(({"native_language": "es", "variants": v}, "must be") for v in ("", "pv1", [], 3)),
    ],
)
def test_options_that_do_not_fit_together_are_refused(options, cause):
    with pytest.raises(OptionError, match=cause):
        Scorer("nbest", **options)


def test_a_native_model_of_another_language_is_refused():
    with pytest.raises(ModelError, match=r"not a model of 'es'.*lacks a e i j o u"):
        scorer_with(english_folder() / "en-us")
