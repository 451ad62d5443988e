"""How far a run's error rates lie from the printed ones, and how far two of our own seeds lie apart."""

import csv
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import combinations
from statistics import fmean

import numpy as np

from c45ens.analysis.metrics import TIE_TOLERANCE
from c45ens.analysis.scores import Score, Scores
from c45ens.analysis.sensitivity import each_repeat
from c45ens.common.errors import Option
from c45ens.common.wording import counted, listed
from c45ens.report import notes
from c45ens.report.paper.publications import DIETTERICH, Publication, find_publication
from c45ens.report.view import ResultSlice

# The error rates of `make seeds`, which writes this file. They stand in for a run that has no repeats.
SEEDS = "seeds.csv"
MIN_CORRELATED = 3  # any two points lie on a line


@dataclass(frozen=True)
class RatePair:
    """One of our error rates, and the printed one."""

    score: Score
    published: float
    limit: float  # the printed ±; NaN if there is none
    by_repeat: Sequence[float] = ()  # the rate in each of the run's repeats, or its only one
    by_seed: Sequence[float] = ()  # the same if there are several; else what `SEEDS` has, if anything

    @property
    def difference(self) -> float:
        return self.score.error - self.published

    @property
    def is_outside(self) -> bool:
        """Whether the paper has a ± here, and our rate lies beyond it."""
        return bool(abs(self.difference) > self.limit + TIE_TOLERANCE)

    @property
    def gaps_between_seeds(self) -> list[float]:
        return [abs(one - other) for one, other in combinations(self.by_seed, 2)]

    @property
    def gaps_to_paper(self) -> list[float]:
        """How far each repeat lies from the printed rate. Empty if `gaps_between_seeds` is, to match it."""
        return [abs(error - self.published) for error in self.by_repeat] if self.by_seed else []


@dataclass(frozen=True)
class Agreement:
    """Some pairs of rates, and their summaries. A summary that they cannot give is NaN."""

    pairs: Sequence[RatePair]

    def of_methods(self, labels: Sequence[str]) -> "Agreement":
        return Agreement([pair for pair in self.pairs if pair.score.series.method in labels])

    @property
    def n_inside(self) -> int:
        return sum(not pair.is_outside for pair in self.pairs)

    @property
    def mean_error(self) -> float:
        return _mean(pair.score.error for pair in self.pairs)

    @property
    def mean_published(self) -> float:
        return _mean(pair.published for pair in self.pairs)

    @property
    def mean_gap(self) -> float:
        """The mean absolute difference."""
        return _mean(abs(pair.difference) for pair in self.pairs)

    @property
    def correlation(self) -> float:
        rates = np.array([(pair.score.error, pair.published) for pair in self.pairs])
        if len(rates) < MIN_CORRELATED or not np.ptp(rates, axis=0).all():
            return math.nan
        return float(np.corrcoef(rates.T)[0, 1])

    @property
    def mean_gap_between_seeds(self) -> float:
        return _mean(gap for pair in self.pairs for gap in pair.gaps_between_seeds)

    @property
    def mean_gap_to_paper(self) -> float:
        return _mean(gap for pair in self.pairs for gap in pair.gaps_to_paper)


@dataclass(frozen=True)
class BesidePaper:
    """A slice of a run beside a publication."""

    chosen: ResultSlice  # narrowed to the publication's domains
    publication: Publication
    methods: Sequence[str]  # the labels that stand for the publication's methods, in its order
    leading: Sequence[str]  # one of those for each of its methods, if the run has it in several ways
    everything: Agreement

    @property
    def overall(self) -> Agreement:
        """Of the leading methods alone, so that no printed rate counts twice."""
        return self.everything.of_methods(self.leading)

    @property
    def title(self) -> str:
        return f"Our error rates beside {self.publication.table} of {self.publication.name}"

    @property
    def headline(self) -> str:
        overall = self.overall
        rates = counted(len(overall.pairs), "error rate")
        gap = f"{100 * overall.mean_gap:.2f} points from the paper's on average"
        if not math.isnan(overall.correlation):
            gap += f", with a correlation of {overall.correlation:.3f}"
        if not self.publication.limit:
            return f"Over {rates}, ours are {gap}."
        verb = "lies" if overall.n_inside == 1 else "lie"
        return f"Of our {rates}, {overall.n_inside} {verb} inside the paper's own ±. Ours are {gap}."

    @property
    def seed_notes(self) -> list[str]:
        overall = self.overall
        if not (seeded := [pair for pair in overall.pairs if pair.by_seed]):
            return ["How far two seeds differ is not known here; `evaluation: {repeats: 5}` would show it."]
        between, to_paper = 100 * overall.mean_gap_between_seeds, 100 * overall.mean_gap_to_paper
        if len(seeded[0].by_repeat) == 1:
            return [
                f"At the paper's settings, two of our own seeds differ by {between:.2f} points on average. "
                f"That is known for {len(seeded)} of these rates, on which this run is {to_paper:.2f} from "
                "the paper."
            ]
        by_repeat = 100 * np.mean([pair.gaps_to_paper for pair in seeded], axis=0)
        note = (
            f"Ours are means over {len(by_repeat)} seeds. Two seeds differ by {between:.2f} points on "
            f"average, and one differs from the paper by {to_paper:.2f}: the first by {by_repeat[0]:.2f}, "
            f"the nearest by {by_repeat.min():.2f} and the farthest by {by_repeat.max():.2f}."
        )
        return [f"{note} {self.publication.averaging}".strip()]

    @property
    def design_notes(self) -> list[str]:
        """How the run was made, so that no other design's rates are taken for those of the paper's."""
        chosen = self.chosen
        remarks = [f"Ours are estimated by {notes.split_name(chosen.scores, chosen.domains)}."]
        if others := [label for label in self.methods if label not in self.leading]:
            remarks.append(f"The overall figures count each method once, and leave out {listed(others)}.")
        remarks += notes.departure_notes(self.publication.departures(chosen.scores, self.methods))
        return [*remarks, *chosen.caveats(self.methods)]


def beside_paper(chosen: ResultSlice) -> BesidePaper:
    """Pair each of the slice's rates that the paper prints too. Raises NotApplicable if there is none."""
    scores = chosen.scores
    publication = find_publication(scores, chosen.request.paper)
    names = publication.domain_names(scores)
    domains = [label for label in chosen.domains if label in names and 0 in scores.noises(label)]
    chosen = ResultSlice(scores, chosen.request, [0.0], domains)
    methods, leading = [], []
    for name, first in publication.method_labels(scores).items():
        labels = [one for one in dict.fromkeys([first, *scores.labels_of(name)]) if one in chosen.methods]
        labels.sort(key=lambda label: len(publication.departures(scores, [label])))  # the nearest leads
        methods += labels
        leading += [label for label in labels if any(chosen.each_score([label]))][:1]

    repeats, seeds = _repeats(scores), _published_seeds(publication)
    pairs = []
    for score in chosen.each_score(methods):
        domain, method = names[score.series.domain], scores.results.methods[score.series.method].name
        by_repeat = [repeat[score.series].error for repeat in repeats]
        by_seed = by_repeat if len(repeats) > 1 else seeds.get((domain, method), ())
        pairs.append(RatePair(score, *publication.rate(domain, method), by_repeat, by_seed))
    if not pairs:
        whose = (
            "What is chosen of this run" if chosen.request.methods or chosen.request.domains else "This run"
        )
        raise chosen.refusal(
            f"{whose} has none of the error rates that {publication.name} prints.",
            f"Those are of {listed(publication.methods)}, on its domains without noise. ",
            "For another paper, give ",
            Option("paper"),
            ".",
        )
    return BesidePaper(chosen, publication, methods, leading, Agreement(pairs))


def _repeats(scores: Scores) -> list[Scores]:
    return each_repeat(scores.results) if scores.results.config.evaluation.repeats > 1 else [scores]


def _published_seeds(publication: Publication) -> Mapping[tuple[str, str], list[float]]:
    """The rates of `SEEDS` by domain and method. They hold for Dietterich's protocol alone."""
    errors: dict[tuple[str, str], list[float]] = {}
    if publication is DIETTERICH:
        for row in csv.DictReader(files(__package__).joinpath(SEEDS).read_text("utf-8").splitlines()):
            errors.setdefault((row["domain"], row["method"]), []).append(float(row["error"]))
    return errors


def _mean(values: Iterable[float]) -> float:
    found = list(values)
    return fmean(found) if found else math.nan
