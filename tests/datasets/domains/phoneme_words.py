def words_of(data):
    """The words of a phoneme task, each as (spelling, sounds, whether it is a test word)."""
    words = []
    for row, (inputs, label) in enumerate(zip(data.X, data.y, strict=True)):
        letters = [data.schema.names[at][-1] for at in inputs.nonzero()[0]]
        assert len(letters) == 7
        if letters[2] == "_":
            words.append(["", [], row >= len(data) - data.n_test])
        words[-1][0] += letters[3]
        words[-1][1].append(data.schema.classes[label])
    return words
