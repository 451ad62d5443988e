"""One tree through the estimator, on a DataFrame, beside scikit-learn's.

    python -m benchmarks.estimators [--seconds S] [DOMAIN ...]

Ours takes the frame as it is, and prunes. scikit-learn's gets nominal columns as ready-made codes, with the
entropy criterion. Each figure is the best of the calls made in turn for about S seconds.
"""

import argparse

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from benchmarks.timing import best_times
from c45ens import C45Classifier, load_domain

DOMAINS = ("iris", "sonar", "segment", "sick", "splice", "waveform", "satimage", "letter", "shuttle")


def as_codes(X: pd.DataFrame) -> pd.DataFrame:
    nominal = X.select_dtypes("category")
    codes = {str(name): cells.cat.codes.where(cells.notna()) for name, cells in nominal.items()}
    return X.assign(**codes).astype(float)


def compare(domain: str, seconds: float) -> str:
    X, y = load_domain(domain)
    coded, labels = as_codes(X), y.cat.codes.to_numpy()
    row, coded_row = X.iloc[:1], coded.iloc[:1]
    ours, theirs = C45Classifier(), DecisionTreeClassifier(criterion="entropy", random_state=0)
    fit = best_times([lambda: ours.fit(X, y), lambda: theirs.fit(coded, labels)], seconds)
    predict = best_times([lambda: ours.predict(row), lambda: theirs.predict(coded_row)], seconds / 4)
    cells = (f"{mine * 1e3:10.3f}{other * 1e3:10.3f}{other / mine:7.1f}x" for mine, other in (fit, predict))
    return f"{domain:12}{len(X):7}{''.join(cells)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("domains", nargs="*", default=DOMAINS)
    parser.add_argument("--seconds", type=float, default=2.0)
    arguments = parser.parse_args()
    print(f"{'':19}{'fit (ms)':^28}{'predict one row (ms)':^28}")
    print(f"{'domain':12}{'rows':>7}" + f"{'c45ens':>10}{'sklearn':>10}{'ratio':>8}" * 2)
    for domain in arguments.domains:
        print(compare(domain, arguments.seconds), flush=True)


if __name__ == "__main__":
    main()
