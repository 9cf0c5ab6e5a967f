"""The table of docs/benchmarks.md: each job on one core beside its peers. A miss fails no test."""

from dataclasses import replace
from functools import partial

import pytest

import elocute
from audio_files import encode
from elocute.batch import read_manifest
from elocute.bench import contests, kaldi, mixtures, own
from elocute.bench.clips import read_clips
from elocute.bench.race import Driver, Entrant, race
from elocute.bench.report import accuracy_text, rounded
from elocute.bench.run import measure

TITLE = "Beside the peers"


@pytest.fixture
def clips(data, subset):
    def read(name, count):
        found, failures = read_clips(subset(read_manifest(data / f"{name}.jsonl"), count))
        assert not failures
        return found

    return read


@pytest.fixture
def target(table_row):
    """A row whose figure should be at `least` or at `most` so much."""

    def add(job, figure, unit, least=None, most=None, ours="", beside=""):
        met = (least or 0) <= figure <= (most or figure)
        aim = f"≥ {least}{unit}" if least else f"≤ {most}{unit}" if most else ""
        cells = {"Job": job, "elocute": ours, "Beside": beside, "Result": rounded(figure) + unit}
        table_row(TITLE, {**cells, "Target": aim if met else f"{aim}, missed"})

    return add


@pytest.fixture
def compare(target):
    def add(job, table, peer, least=None, name="elocute"):
        ours, theirs = table[name], table[peer]
        ratio = ours.times_real_time / theirs.times_real_time
        job = f"{job} ({table.recordings})"
        target(job, ratio, "×", least, ours=described(ours), beside=f"{peer}: {described(theirs)}")

    return add


def described(standing):
    parts = [f"{rounded(standing.times_real_time)}× real time", accuracy_text(standing)]
    return ", ".join(filter(None, [*parts, standing.peak_mb and f"{standing.peak_mb:.0f} MB"]))


def skip_for_missing_peers(table):
    if table.not_installed:
        pytest.skip(f"the table lacks {', '.join(table.not_installed)}: see docs/benchmarks.md")


@pytest.mark.parametrize(("name", "count"), [("learners/dev", 200), ("native/dev", 30)])
def test_scoring_and_alignment(clips, compare, target, figure, name, count):
    table = measure(contests.reading(clips(name, count)))
    compare(f"Default score, `{name}`", table, "pocketsphinx", 10, "elocute score")
    compare(f"Word and phone alignment, `{name}`", table, "pocketsphinx", 25, "elocute align")
    for method in "posterior", "nbest":
        compare(f"Score by `{method}`, `{name}`", table, "pocketsphinx", name=f"elocute {method}")
    stages = table["elocute score"].stages
    shares = ", ".join(f"{stage} {share:.0%}" for stage, share in stages.items())
    job = f"Python's share of a default score, `{name}`"
    target(job, 100 * stages["Python"], "%", most=20, ours=shares)
    for standing in table.standings:
        figure(f"{name}: {standing.name}, p50 ms", standing.p50_ms)
        figure(f"{name}: {standing.name}, p99 ms", standing.p99_ms)


class ScoringFiles(Driver):
    def __init__(self, paths):
        self.scorer, self.paths = elocute.Scorer(), paths

    def __call__(self, clip):
        return self.scorer.score(self.paths[id(clip)], clip.text)


def test_wav_files(clips, target, tmp_path):
    warm_up, *timed = every = clips("learners/dev", 201)
    paths = {id(clip): tmp_path / f"{number}.wav" for number, clip in enumerate(every)}
    for clip in every:
        paths[id(clip)].write_bytes(encode(clip.values))
    entrants = Entrant("files", partial(ScoringFiles, paths)), Entrant("samples", own.Scoring)
    files, samples = laps = race(entrants, timed, warm_up)
    assert [lap.outcome for lap in files] == [lap.outcome for lap in samples]
    slow, quick = (1000 * sum(lap.seconds for lap in each) / len(timed) for each in laps)
    cells = {"ours": f"{slow:.1f} ms", "beside": f"its samples: {quick:.1f} ms"}
    job = f"Time to score a WAV file, `learners/dev` ({len(timed)})"
    target(job, slow / quick, "×", most=1.3, **cells)


def errors_over(table, peer):
    ours, theirs = (table[name].accuracy["% word errors"] for name in ("elocute", peer))
    return ours / theirs


def test_isolated_words(clips, data, compare, target, tmp_path):
    words = data / "words/vocabulary.txt"
    table = measure(contests.isolated_words(clips("words/dev", None), words, tmp_path))
    for peer in contests.HURRIED, "pocketsphinx":
        compare(f"{table.title}, `words/dev`", table, peer, 15)
    target("Its errors over the peer's", errors_over(table, "pocketsphinx"), "×", most=0.667)


def test_transcription(clips, compare, target, tmp_path):
    table = measure(contests.transcription(clips("native/dev", 16), None, tmp_path))
    for peer in contests.TREE_ONLY, "pocketsphinx":
        compare("Trigram transcription, `native/dev`", table, peer, 5)
    target("Its errors over the peer's", errors_over(table, "pocketsphinx"), "×", most=1)
    memory = table["elocute"].peak_mb / table["pocketsphinx"].peak_mb
    target("Its peak memory over the peer's", memory, "×", most=1)


def test_mfcc(clips, compare):
    table = measure(contests.mfcc(clips("learners/dev", 200)), probed=False)
    for peer in table.standings[1:]:
        compare("MFCC, `learners/dev`", table, peer.name, 6 if "fbank" in peer.name else 2)
    skip_for_missing_peers(table)


def test_all_states(clips, compare, target, tmp_path):
    """Kaldi is so much slower that the closer race gets a longer run of its own."""
    sentences = clips("learners/dev", 50)
    table = measure(contests.all_states(sentences, tmp_path), probed=False)
    assert table["elocute"].accuracy["largest error"] < 1e-3
    contest = contests.all_states(sentences, tmp_path, seconds=100)
    quick = [entrant for entrant in contest.entrants if entrant.name != kaldi.LIKELIHOODS]
    longer = measure(replace(contest, entrants=quick), probed=False)
    compare(longer.title, longer, "NumPy", 2)
    ours, core = (
        mixtures.gigaflops(longer[name].times_real_time) for name in ("elocute", mixtures.CEILING)
    )
    cells = {"ours": f"{ours:.0f} GFLOP/s", "beside": f"a matrix product: {core:.0f} GFLOP/s"}
    target("That kernel, at 2 × 79 FLOP a Gaussian", 100 * ours / core, "%", 70, **cells)
    skip_for_missing_peers(table)
    compare(table.title, table, kaldi.LIKELIHOODS, 2)
