from data.builder.alignment import align_dictionary


def align(**dictionary):
    aligned = align_dictionary({word: phonemes.split() for word, phonemes in dictionary.items()})
    return {word: " ".join(sounds) for word, sounds in aligned.items()}


def test_a_letter_is_silent_or_has_one_or_two_phonemes():
    assert align(knight="N AY T", box="B AA K S") == {"knight": "- N AY - - T", "box": "B AA K+S"}


def test_the_first_of_a_doubled_letter_is_sounded():
    assert align(egg="EH G") == {"egg": "EH G -"}


def test_the_other_words_settle_a_doubt():
    assert align(sea="S IY", me="M IY", be="B IY")["sea"] == "S IY -"
    assert align(sea="S IY", ma="M IY", ba="B IY")["sea"] == "S - IY"


def test_a_word_that_is_not_said_as_spelt_is_left_out():
    assert align(etc="EH T S EH T ER AX", at="AE T") == {"at": "AE T"}
