"""The manual's figures agree with the committed tables, and those with the committed results.

Each page has a function that words its figures from the tables. The page must hold every such phrase.
"""

import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from c45ens.analysis.comparison import count_wins, surviving_wins
from c45ens.analysis.scores import Scores
from c45ens.cli.main import main
from c45ens.experiment.folder.results import Results

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "results"
ENSEMBLES = ["randomization", "bagging", "boosting"]
VARIANTS = ["release8", "unfiltered", "inner-cv", "originals"]
KINDS = ["uniform", "flip", "boundary"]
LATE = ["7e", "7f"]  # the claims whose rules were written after the run
TABLES = {
    "paper": ["table-1", "table-2", "table-3", "ranks", "claims", "rules", "published"],
    "freund-schapire": ["published"],
    "seeds": ["spread", "published"],
    **{study: ["versus", "versus-wins"] for study in VARIANTS},
    "refinements": ["table-3"],
    "catalogue": ["ranks", "table-2"],
    "active": ["ranks", "table-2"],
    "robust": ["ranks", "ranks-of-four", "table-1", "table-2"],
    "noise-kinds": [f"ranks-{kind}" for kind in KINDS],
}
# A script of studies/ writes these, from cells that are not committed.
OF_SCRIPTS = {
    "interpretations": ["summary", "naive-check"],
    "noise-diversity": ["summary"],
    "false-alarms": ["tables", "weighted", "copies", "tests", "ranks"],
}
PRINTED_ROWS = ["Randomized C4.5", "Bagged C4.5", "Adaboosted C4.5"]
PRINTED_COLUMNS = ["C4.5", "Adaboosted C4.5", "Bagged C4.5"]


def committed(study, table):
    assert table in (TABLES | OF_SCRIPTS)[study], "List the table, so that it is checked against the results."
    return (RESULTS / study / "tables" / f"{table}.md").read_text(encoding="utf-8")


def rows(study, table, part=0, **wanted):
    """`part` counts the tables of a file that has several."""
    lines = re.findall(r"(?:^\|.*\n)+", committed(study, table), re.M)[part].splitlines()
    header, _, *body = (
        [re.sub(r"\\|\*\*|†", "", cell).strip() for cell in line[1:-1].split("|")] for line in lines
    )
    records = [dict(zip(header, cells, strict=True)) for cells in body]
    return [record for record in records if wanted.items() <= record.items()]


def row(study, table, **wanted):
    (only,) = rows(study, table, **wanted)
    return only


def counts(study, method, opponent, noise=None):
    """Wins-losses-ties in Table 2, or at a noise rate in Table 3."""
    found = (
        row(study, "table-3", method=method, noise=noise) if noise else row(study, "table-2", method=method)
    )
    return found[opponent].split()[0]


def numbers(text):
    return re.findall(r"\d+(?:\.\d+)?%?", text)


def listed(words):
    return f"{', '.join(words[:-1])} and {words[-1]}"


def claim(name):
    return row("paper", "claims", Id=name)


def verdicts():
    found = [record["Verdict"] for record in rows("paper", "claims") if record["Id"] not in LATE]
    holds, partly, fails = map(found.count, ["holds", "partly", "does not hold"])
    return len(found), f"{holds} hold, {partly} partly hold and {fails} do not"


def surviving(table):
    wins, survivors = re.search(r"Of (\d+) wins, (\d+)", committed("paper", f"table-{table}")).groups()
    return f"{survivors} of Table {table}'s {wins}"


def ranking(study, noise, table="ranks"):
    """The methods by mean rank: those that cannot be told from the first, and the rest."""
    first, *others = rows(study, table, noise=noise)
    level = [other["method"] for other in others if float(numbers(other["against the first"])[0]) >= 0.05]
    return [first["method"], *level], [other["method"] for other in others if other["method"] not in level]


def triangle(table, **wanted):
    """The rows of Table 2 or 3, as a page gives them: without the wins that survive."""
    for method in PRINTED_ROWS:
        found = row("paper", table, method=method, **wanted)
        cells = [re.sub(r" \(\d+\)", "", found[column]) for column in PRINTED_COLUMNS]
        yield " ".join(f"| {method} | {' | '.join(cells)} |".split())


def published_notes(study, pattern):
    return re.search(pattern, committed(study, "published")).groups()


def readme():
    total, summary = verdicts()
    wins, losses, ties = map(int, numbers(counts("paper", "Adaboosted C4.5", "C4.5", "20%")))
    n_rates, n_inside = published_notes("paper", r"Of our (\d+) error rates, (\d+) lie")
    return [
        f"{n_inside} of our {n_rates} error rates lie inside",
        *triangle("table-2"),
        f"of its {total} claims, {summary}",
        f"{ranking('paper', '0%')[0][0].capitalize()} ranks first on clean labels",
        f"With 20% noise {ranking('paper', '20%')[0][0]} does",
        f"loses to a single tree on {losses} of {wins + losses + ties} domains",
        f"Only {surviving(2)} wins survive",
    ]


def error_rates():
    def table_row(method):
        sources = {"paper": ["mean", "mean gap", "inside the ±"], "seeds": ["seed to paper", "seed to seed"]}
        cells = [
            row(study, "published", domain=name)[method].replace(" / ", " | ")
            for study, names in sources.items()
            for name in names
        ]
        return f"| {method} | {' | '.join(cells)} |"

    (seeds,) = published_notes("seeds", r"(Two seeds differ .*)")
    between, to_paper, first, nearest, farthest = numbers(seeds)
    assert first == nearest
    outside = [record["domain"] for record in rows("paper", "published") if "!" in "".join(record.values())]
    return [
        *map(table_row, ["C4.5", *PRINTED_ROWS]),
        "{} of ours lie inside".format(*published_notes("paper", r"(\d+) lie inside")),
        "the correlation is {}".format(*published_notes("paper", r"correlation of (0\.\d+)")),
        f"differ by {between} points, and one differs from the paper by {to_paper}",
        f"nearest of the five, at {nearest}; the farthest is at {farthest}",
        f"are all on {listed(outside)},",
    ]


def findings():
    notes = [
        re.search(r"Equal to it: (\d+) of (\d+)\. .*: (\d+)", committed("paper", f"table-{n}")) for n in "23"
    ]
    equal, n_counts, near = (sum(int(note[group]) for note in notes) for group in (1, 2, 3))
    total, summary = verdicts()
    assert {claim(name)["Verdict"] for name in ("2a", "3a", *LATE)} == {"holds"}
    low, high, _, bagged_low, bagged_high, _ = numbers(claim("7e")["Ours"])
    sizes = np.array(numbers(claim("7f")["Ours"]), dtype=float).reshape(2, 3, 2)  # place, method, pruning
    sooner = sizes[..., 1] - sizes[..., 0]
    assert set(sooner[0].round()) <= {1, 2, 3} and (sooner[1] < 0).all()
    return [
        f"hold {n_counts} counts",
        f"{equal} equal ours, and {near} are within",
        *triangle("table-3", noise="20%"),
        f"Of {total} claims",
        summary,
        f"need {low} to {high} trees and those of bagging {bagged_low} to {bagged_high}",
    ]


def interpretations():
    def table_row(record):
        names = ["randomization", "bagging", "inside", "krk", "letter", "losses"]
        return f"| {' | '.join(record[name] for name in names)} |"

    krk, letter = (record["mean"].removeprefix("+") for record in rows("interpretations", "summary", part=1))
    noisy = row("seeds", "spread", noise="20%", method="randomization", opponent="c45")
    assert sorted(numbers(noisy[f"#{repeat}"])[1] for repeat in range(5)) == list("01111")
    return [
        *map(table_row, rows("interpretations", "summary")),
        f"krk has {krk} points more error than in the paper, and bagging on letter {letter}",
        "mean rank of {mean rank drawn} at large nodes, where an even draw expects {expected}".format_map(
            row("interpretations", "naive-check", domain="krk")
        ),
        f"marks ({row('interpretations', 'summary', part=2, trees='as marked in Table 1')['losses']})",
        f"pruned trees throughout ({row('interpretations', 'summary', part=2, trees='pruned')['losses']})",
    ]


def second_paper():
    gaps = row("freund-schapire", "published", domain="mean gap")
    return [
        "with a correlation of {}".format(*published_notes("freund-schapire", r"correlation of (0\.\d+)")),
        f"`classic` | {gaps['c45']} | {gaps['boosting-sampling']} | {gaps['bagging']} |",
        f"`release8` | {gaps['c45-release8']} |",
    ]


def open_question():
    def both(arm, *columns):
        found = [row("noise-diversity", "summary", part=part, resampled=arm) for part in (0, 1)]
        return [record[column] for record in found for column in columns]

    arms = [record["resampled"] for record in rows("noise-diversity", "summary")][:-1]
    assert both("the mislabelled, only repeated", "more diverse") == ["9 of 9"] * 2
    return [
        *(f"| {arm} | {' | '.join(both(arm, 'mean kappa', 'mean error (%)'))} |" for arm in arms),
        "on {} domains, though with unpruned trees on only {}".format(
            *both("the mislabelled", "more diverse")
        ),
        "on {} domains with pruned trees and {}".format(
            *both("the mislabelled, only left out", "more diverse")
        ),
        "repeating them is {} and {}".format(*both("the mislabelled, only repeated", "lower error")),
        "{} pruned and {} unpruned".format(*both("the mislabelled, only left out", "lower error")),
    ]


def firmness():
    scores = Scores(Results(RESULTS / "paper"))

    def kept(opponent):
        wins = count_wins(scores, scores.domains(0.2), 0.2, "bagging", opponent).wins
        return surviving_wins(scores, 0.2, "bagging", opponent, wins), len(wins)

    def shifts(study):
        differences = rows(study, "versus", domain="difference")
        return [100 * float(record[method]) for record in differences for method in ["c45", *ENSEMBLES]]

    def rise(study):
        return f"Mean errors rise by {min(shifts(study)):.2f} to {max(shifts(study)):.2f} points"

    def changed(study, noise, method, opponent):
        return row(study, "versus-wins", noise=noise, method=method, opponent=opponent)["counts"].split()[0]

    for noise in ("0%", "20%"):
        assert sorted(ranking("paper", noise)[0]) == sorted(ENSEMBLES)
    (friedman,) = re.findall(r"p = ([\d.]+) at 20% noise", committed("paper", "ranks"))
    assert float(friedman) > 0.05
    noisy = row("seeds", "spread", noise="20%", method="boosting", opponent="c45")
    clean = row("seeds", "spread", domains="28", method="boosting", opponent="randomization")
    repeats = [list(map(int, numbers(clean[f"#{repeat}"]))) for repeat in range(5)]
    (trailing,) = [f"{wins}-{losses}-{ties}" for wins, losses, ties in repeats if wins < losses]
    differing = [r["domain"] for r in rows("unfiltered", "versus", noise="0%") if "*" in r["randomization"]]
    pairs = [numbers(record["counts"]) for record in rows("originals", "versus-wins")]
    return [
        f"narrowly finds no difference (p = {friedman})",
        f"{surviving(2)} wins survive, and {surviving(3)}",
        "{} of bagging's {} wins over boosting".format(*kept("boosting")),
        "only {} of its {} over randomization".format(*kept("randomization")),
        f"loses to C4.5 on {noisy['losses']} of {noisy['domains']} domains every time",
        f"once it trails randomization, {trailing}",
        f"move by at most {max(map(abs, shifts('release8'))):.2f} points",
        f"bagging against C4.5 becomes {changed('release8', '20%', 'bagging', 'c45')}",
        f"significantly worse on {listed(differing)},",
        f"falls to {changed('unfiltered', '0%', 'randomization', 'c45')} against C4.5",
        f"without the test data | {rise('inner-cv')}",
        f"boosting against bagging falls to {changed('inner-cv', '0%', 'boosting', 'bagging')}",
        f"downloads | {rise('originals')}",
        f"moves by at most {max(abs(int(pair[0]) - int(pair[3])) for pair in pairs)} win",
    ]


def disagreements():
    def ours(name):
        return claim(name)["Ours"]

    def kappa(name, method):
        return re.search(rf"{method} ([\d.]+)", ours(name))[1]

    def choices(*names):
        return f"| The paper's choice on {listed([numbers(ours(name))[1] for name in names])} of 33 |"

    explained = ["1", "5", "7a", "7b", "7d", "8b", "8c", "P1", "P2", "P3", "P4"]
    assert [record["Id"] for record in rows("paper", "claims") if record["Verdict"] != "holds"] == explained
    return [
        f"| It beats {ours('1').removeprefix('1: ')} |",
        f"{claim('5')['Paper']} | {ours('5')} |",
        f"| {ours('7d').removeprefix('mean trees: ')} |",
        f"| {ours('7a')} and {ours('7b')} |",
        f"| Kappa {kappa('8b', 'boosting')}, against randomization's {kappa('8b', 'randomization')} |",
        f"| Kappa {kappa('8c', 'randomization')} against {kappa('8c', 'bagging')} |",
        f"better pruned {choices('P1', 'P2')}",
        f"bagging and boosting {choices('P3', 'P4')}",
    ]


def noise_kinds():
    def ranks(kind):
        methods = ["robust", "bagging", "randomization", "c45", "boosting"]
        level, _ = ranking("noise-kinds", "20%", f"ranks-{kind}")
        assert {"robust", "bagging"} <= set(level)
        return " | ".join(row("noise-kinds", f"ranks-{kind}", method=name)["mean rank"] for name in methods)

    return list(map(ranks, KINDS))


def reproduction():
    parts = error_rates, findings, disagreements, interpretations, second_paper, open_question, firmness
    return [phrase for part in (*parts, noise_kinds) for phrase in part()]


def robust():
    def table_row(method):
        rivals = {"random-forest": "RandomForest", "gradient-boosting": "HistGradientBoosting"}
        both = rows("robust", "ranks", method=method)
        figures = [record[heading] for heading in ("mean rank", "mean error") for record in both]
        return f"{rivals.get(method, f'`{method}`')} | {' | '.join(figures)} |"

    assert ranking("robust", "0%")[0] == ["robust", "random-forest", "boosting"]
    assert ranking("robust", "20%")[0] == ["robust", "randomization", "bagging"]
    assert ranking("robust", "20%", "ranks-of-four")[0][:2] == ["randomization", "robust"]
    return [
        *(table_row(record["method"]) for record in rows("robust", "ranks", noise="0%")),
        f"{counts('robust', 'robust', 'random-forest')} in wins, losses and ties",
    ]


def methods():
    def refinement(name, method, opponent):
        clean, noisy = (counts("refinements", method, opponent, noise) for noise in ("0%", "20%"))
        return f"{name} | {opponent} | {clean} | {noisy} |"

    def error(method):
        return row("active", "ranks", method=method)["mean error"]

    level, behind = (", ".join(f"`{name}`" for name in group) for group in ranking("catalogue", "0%"))
    stacking, boosting = (counts("catalogue", method, "bagging") for method in ("stacking", "boosting"))
    return [
        refinement("Accuracy-weighted vote", "accuracy-weighted", "randomization"),
        refinement("in proportion to gain", "gain-proportional", "randomization"),
        refinement("K = 2 or cross-validated", "discrepancy-2", "randomization"),
        refinement("K = 2 or cross-validated", "discrepancy-cv", "randomization"),
        refinement("Boosting by sampling", "boosting-sampling", "boosting"),
        f"Level with the first: {level}.",
        f"Behind it: {behind}.",
        f"stacking is {stacking} and boosting {boosting}",
        f"{error('all-labels')} with all labels, {error('uncertainty')} with uncertainty sampling",
        f"{error('heterogeneous')} with heterogeneous sampling and {error('random')} at random",
        f"only {counts('active', 'uncertainty', 'random')} and {counts('active', 'heterogeneous', 'random')}",
        f"to {error('heterogeneous-lr-3')} or {error('heterogeneous-lr-0.33')}",
    ]


def statistics():
    means = [row("false-alarms", "copies", rows=f"{version}, mean") for version in ("doubled", "oversampled")]
    most = max(float(rise) for record in means for rise in list(record.values())[1:])
    records = [record for table in ("tables", "tests", "ranks") for record in rows("false-alarms", table)]
    return [
        *(f"| {' | '.join(record.values())} |" for record in records),
        f"which gave {row('false-alarms', 'weighted')['better than the baseline']}",
        f"mean AUC by more than {most:.3f}",
    ]


PAGES = {
    "README.md": readme,
    "docs/reproduction.md": reproduction,
    "docs/robust.md": robust,
    "docs/methods.md": methods,
    "docs/statistics.md": statistics,
}


def plain(page):
    """A page on one line, with each link as its text."""
    return " ".join(re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", (ROOT / page).read_text(encoding="utf-8")).split())


@pytest.mark.parametrize("page", PAGES)
def test_a_page_quotes_the_committed_tables(page):
    text, phrases = plain(page), PAGES[page]()
    whole = {phrase: rf"(?<!\d){re.escape(phrase)}(?!\d)" for phrase in phrases}
    assert [phrase for phrase, pattern in whole.items() if not re.search(pattern, text)] == []

    unchecked = re.sub("|".join(whole.values()), "", text)
    assert re.findall(r"\d+-\d+-\d+|\d\.\d{3,}", unchecked) == [], "Add a phrase for each new figure."


def test_the_readme_quotes_the_performance_page():
    label = "Twenty held-out real tables"
    (line,) = re.findall(rf"\*\*{label}\*\*((?: \| [\d.]+ / [\d.]+)+)", plain("docs/performance.md"))
    tree, bagging, boosting, _, prediction, _ = re.findall(r"([\d.]+) /", line)
    assert f"{label} | {tree} | {bagging} | {boosting} | {prediction} |" in plain("README.md")


@pytest.mark.parametrize(("study", "table"), [(study, table) for study in TABLES for table in TABLES[study]])
def test_a_committed_table_is_what_the_results_give(study, table):
    words = [table.removeprefix("table-")]
    if table == "ranks-of-four":
        words = ["ranks", *(f"--method={method}" for method in ["robust", *ENSEMBLES])]
    elif study == "noise-kinds":
        words = ["ranks", "--noise-kind", table.removeprefix("ranks-")]
    elif study in VARIANTS:
        words += ["--baseline", str(RESULTS / "paper")]
    words += ["--results", str(RESULTS / study), "--format", "markdown"]
    assert CliRunner().invoke(main, ["table", *words], catch_exceptions=False).stdout == committed(
        study, table
    )


def test_the_seeds_that_ship_are_those_of_the_published_study():
    words = ["table", "repeats", "--results", str(RESULTS / "seeds"), "--noise", "0", "--format", "csv"]
    shipped = (ROOT / "c45ens/report/paper/seeds.csv").read_text(encoding="utf-8")
    assert CliRunner().invoke(main, words, catch_exceptions=False).stdout == shipped
