"""Gives each letter of a word its share of the word's phonemes.

A letter is silent, or has one phoneme, or a pair as x has K+S. A table says which sounds a letter may
have; how likely each is comes from the dictionary itself, by expectation-maximisation. A word that the
table cannot explain, such as "colonel", is left out.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

SILENT = "-"
ROUNDS = 5

_SOUNDS = {
    "a": "AA AE AH AO AW AX AY EH EY IH IY OW",
    "b": "B",
    "c": "CH K S SH",
    "d": "D JH T",
    "e": "AA AH AX AY EH EY IH IY OW UW Y Y+UW",
    "f": "F V",
    "g": "F G JH K ZH",
    "h": "HH",
    "i": "AA AE AH AX AY IH IY Y",
    "j": "HH JH Y ZH",
    "k": "K",
    "l": "L AX+L",
    "m": "M AX+M",
    "n": "N NG",
    "o": "AA AH AO AW AX IH OW OY UH UW W W+AH",
    "p": "F P",
    "q": "K",
    "r": "ER R",
    "s": "S SH Z ZH",
    "t": "CH DH SH T TH ZH",
    "u": "AH AX EH IH UH UW W Y Y+AX Y+UH Y+UW",
    "v": "V",
    "w": "W",
    "x": "Z G+Z K+S K+SH",
    "y": "AX AY IH IY Y",
    "z": "S Z ZH T+S",
}
SOUNDS = {letter: {SILENT, *sounds.split()} for letter, sounds in _SOUNDS.items()}

Alignment = tuple[str, ...]
Chances = Mapping[tuple[str, str], float]  # of a sound, given its letter


def alignments(word: str, phonemes: Sequence[str]) -> Iterator[Alignment]:
    """Every way that the table allows. Those that sound a letter come before those that skip it."""
    if len(phonemes) > 2 * len(word):
        return
    if not word:
        yield ()
        return
    for taken in (1, 2, 0):
        sound = "+".join(phonemes[:taken]) or SILENT
        if taken <= len(phonemes) and sound in SOUNDS[word[0]]:
            yield from ((sound, *rest) for rest in alignments(word[1:], phonemes[taken:]))


def _likelihood(word: str, alignment: Alignment, chances: Chances) -> float:
    # Sorted, so that the two ways to sound a doubled letter tie exactly, and the first wins.
    return math.prod(sorted(chances[pair] for pair in zip(word, alignment, strict=True)))


def _reestimate(candidates: Mapping[str, list[Alignment]], chances: Chances) -> Chances:
    counts = dict.fromkeys(chances, 0.0)
    for word, options in candidates.items():
        likelihoods = [_likelihood(word, option, chances) for option in options]
        total = math.fsum(likelihoods)
        for option, likelihood in zip(options, likelihoods, strict=True):
            for pair in zip(word, option, strict=True):
                counts[pair] += likelihood / total
    letters = Counter("".join(candidates))
    return {(letter, sound): count / max(letters[letter], 1) for (letter, sound), count in counts.items()}


def align_dictionary(pronunciations: Mapping[str, Sequence[str]]) -> dict[str, Alignment]:
    """The likeliest alignment of each word that has one."""
    candidates = {
        word: options
        for word, phonemes in pronunciations.items()
        if (options := list(alignments(word, phonemes)))
    }
    chances: Chances = {(letter, sound): 1.0 for letter, sounds in SOUNDS.items() for sound in sounds}
    for _ in range(ROUNDS):
        chances = _reestimate(candidates, chances)
    return {
        word: max(options, key=lambda option: _likelihood(word, option, chances))
        for word, options in candidates.items()
    }
