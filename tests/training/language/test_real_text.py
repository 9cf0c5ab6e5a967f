"""The text tools on held-out real text, beside their baselines."""

from collections import Counter

from pocketsphinx import NGramModel

import texts
from elocute.models.dictionary import read_dictionary
from elocute.text.characters import fold_accents
from elocute.training import g2p
from elocute.training.language import (
    Restorer,
    estimate,
    interpolate,
    measure,
    read_ngrams,
    write_arpa,
)


def share_wrong(found, lines):
    pairs = list(zip(" ".join(found).split(), " ".join(lines).split(), strict=True))
    return sum(ours != right for ours, right in pairs) / len(pairs)


def test_romanian_g2p_gets_at_most_one_held_out_word_in_twenty_wrong(data, figure):
    training, held_out = g2p.split(read_dictionary(data / "romanian/ro.dict"))
    errors = g2p.evaluate(g2p.train(training), held_out)
    assert figure("Romanian G2P: % of words wrong", 100 * errors.words) <= 5


def test_restored_romanian_has_fewer_errors_than_the_commonest_forms(figure):
    fit, _, test = texts.parts(texts.romanian(texts.DESKTOP + texts.TOOLS))
    bare, model = list(map(fold_accents, test)), estimate(fit)
    counts = Counter(" ".join(fit).split())
    commonest = {fold_accents(word): word for word, _ in reversed(counts.most_common())}
    results = {
        "left bare": bare,
        "commonest form": [commonest.get(word, word) for word in " ".join(bare).split()],
        "trigrams": Restorer(model, guess=False).restore_lines(bare),
        "trigrams and guesses": Restorer(model).restore_lines(bare),
    }
    errors = [
        figure(f"Romanian diacritics, {name}: % of words wrong", 100 * share_wrong(found, test))
        for name, found in results.items()
    ]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < min(2, errors[1] / 2)


def compare(name, domain_text, general, figure):
    """Perplexity is over the words that both models know, and so the same for all three."""
    fit, tune, test = texts.parts(domain_text)
    domain = estimate(fit)
    mixture = interpolate(domain, general, tune=tune)
    figure(f"{name}: tuned weight", mixture.weight)
    shared, found = set(domain.words) & set(general.words), []
    for kind, model in ("general", general), ("domain", domain), ("mixed", mixture.model):
        whole, perplexity = measure(model, test), measure(model, test, vocabulary=shared).perplexity
        found.append((perplexity, whole.unknown_rate))
        figure(f"{name}, {kind}: perplexity", perplexity)
        figure(f"{name}, {kind}: % unknown", 100 * whole.unknown_rate)
        figure(f"{name}, {kind}: % trigram hits", 100 * whole.hits[2])
    for of_general, of_domain, of_mixture in zip(*found, strict=True):
        assert of_mixture < min(of_general, of_domain)
    return mixture.model


def test_a_romanian_mixture_beats_both_of_its_parts(figure, tmp_path):
    general_text = dict.fromkeys(texts.romanian(texts.DESKTOP))
    domain_text = (line for line in texts.romanian(texts.TOOLS) if line not in general_text)
    mixed = compare("Romanian tools", domain_text, estimate(general_text), figure)
    write_arpa(mixed, tmp_path / "mixed.arpa")
    peer = NGramModel.readfile(str(tmp_path / "mixed.arpa"))
    assert peer.prob(["poate", "se", "nu"]) > peer.prob(["poate"])


def test_a_mixture_with_the_english_model_beats_both_of_its_parts(figure):
    compare(
        "English computing", texts.fortunes("computers", "linux", "perl"), read_ngrams(), figure
    )
