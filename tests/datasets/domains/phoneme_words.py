def words_of(data):
    """The words of a phoneme task, each as (spelling, sounds, whether it is a test word)."""
    words = []
    for row, (window, label) in enumerate(zip(data.X.astype(int).tolist(), data.y, strict=True)):
        letters = [column.levels[level] for column, level in zip(data.schema.attributes, window, strict=True)]
        if letters[2] == "_":
            words.append(["", [], row >= len(data) - data.n_test])
        words[-1][0] += letters[3]
        words[-1][1].append(data.schema.classes[label])
    return words
