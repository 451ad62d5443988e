"""How predictions compare with the labels that came with the rows."""

from collections import Counter
from collections.abc import Sequence

from c45ens.common.wording import printable

_MOST_CLASSES = 26  # one letter each; a wider matrix cannot be read
_MOST_CONFUSIONS = 10


def evaluation(
    truth: Sequence[str], predicted: Sequence[str], order: Sequence[str], what: str, name: str = "Error"
) -> str:
    """The error rate and the confusion matrix. Labels outside `order` follow those in it."""
    counts = Counter(zip(truth, predicted, strict=True))
    mistakes = Counter({pair: count for pair, count in counts.items() if pair[0] != pair[1]})
    errors = mistakes.total()
    lines = [f"{name} on {len(truth):,} {what}: {errors / len(truth):.2%} ({errors:,} wrong)", ""]
    present = {label for pair in counts for label in pair}
    labels = [label for label in order if label in present] + sorted(present.difference(order))
    if len(labels) <= _MOST_CLASSES:
        lines += _matrix(counts, labels)
    else:
        lines += [
            f"{count:>9,}  {printable(actual)} classified as {printable(guess)}"
            for (actual, guess), count in mistakes.most_common(_MOST_CONFUSIONS)
        ]
    return "\n".join(lines)


def _matrix(counts: Counter[tuple[str, str]], labels: list[str]) -> list[str]:
    keys = [f"({chr(ord('a') + index)})" for index in range(len(labels))]
    width = max(len(str(max(counts.values()))), 3) + 2
    lines = ["".join(key.rjust(width) for key in keys) + "    <- classified as"]
    for key, actual in zip(keys, labels, strict=True):
        cells = "".join(f"{counts[actual, guess]:{width}}" for guess in labels)
        lines.append(f"{cells}    {key}: {printable(actual)}")
    return lines
