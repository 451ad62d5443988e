"""A table or a figure of a run, as one declaration.

To add a table, write a module like this in `tables/`. `c45ens table`, its help and every format then have it.
With `written_by_run`, each run writes it in its folder, and `c45ens report` puts it on the page.

    from c45ens.analysis.scores import Score
    from c45ens.common.wording import percent
    from c45ens.report.table import Column, Table, tabulate
    from c45ens.report.view import ResultSlice, table_view

    @table_view("sizes", "The mean size of each ensemble.", options=("noise", "methods"), written_by_run=True)
    def sizes_table(chosen: ResultSlice) -> Table:
        columns: list[Column[Score]] = [
            Column("noise", lambda score: score.series.noise, percent),
            Column("domain", lambda score: score.series.domain),
            Column("method", lambda score: score.series.method),
            Column("members", lambda score: score.members.mean(), "{:.1f}".format),
        ]
        return tabulate("Ensemble sizes", chosen.each_score(), columns, chosen.caveats(), labels=3)

A figure is a function in `figures/` that returns a `Plot`, under `figure_view`. catalogue.py finds both.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypedDict, TypeVar, Unpack

from c45ens.analysis.metrics import ERROR
from c45ens.analysis.scores import Score, Scores
from c45ens.common.errors import InputError, Option
from c45ens.report import notes
from c45ens.report.notes import Note
from c45ens.report.table import NumberStyle, Table

if TYPE_CHECKING:
    from c45ens.report.canvas import Plot  # it loads matplotlib, which tables do without

Output = TypeVar("Output")
PAPER_EXAMPLE = "sick"  # the domain of the paper's first diagrams
MAX_PAGE_DOMAINS = 4
NUMBER_OPTIONS = ("digits", "percent")  # of a table that spells its scores by `ResultSlice.style`
STYLE_OPTIONS = (*NUMBER_OPTIONS, "no_limits")  # of one that gives their limits too


class NotApplicable(InputError):
    """The run holds nothing that this view could show. The page leaves such a figure out in silence."""


@dataclass(frozen=True)
class Request:
    """What a user asked of a view, as it was spelt. Each field is an option of `table`, `plot` or both."""

    noise: float | None = None
    domains: Sequence[str] = ()
    methods: Sequence[str] = ()
    test: str | None = None
    fold: int = 0
    balanced: bool = False
    baseline: Path | None = None
    paper: str | None = None
    digits: int | None = None
    percent: bool = False
    no_limits: bool = False


@dataclass(frozen=True)
class ResultSlice:
    """The part of a run that a view shows, with the user's names resolved and the defaults filled in."""

    scores: Scores
    request: Request
    noises: Sequence[float]
    domains: Sequence[str]

    @property
    def noise(self) -> float:
        """The rate, for a view that shows one."""
        (noise,) = self.noises
        return noise

    @property
    def domain(self) -> str:
        """The domain, for a view that shows one."""
        (domain,) = self.domains
        return domain

    @property
    def methods(self) -> list[str]:
        """The labels of the methods that the user named, or else of all."""
        return self.scores.find_methods(self.request.methods)

    @property
    def test(self) -> str:
        """The significance test that the user named, or else the run's own."""
        return self.request.test or self.scores.test

    @property
    def style(self) -> NumberStyle:
        """How the user wants the scores spelt."""
        request, metric = self.request, self.scores.metric
        if request.percent and not metric.is_share:
            raise InputError(f"{metric.title} is not a share.", "Leave out ", Option("percent", None), ".")
        return NumberStyle(request.digits, request.percent, limits=not request.no_limits)

    def each_score(self, methods: Sequence[str] | None = None) -> Iterator[Score]:
        """The scores by noise rate, domain and method, without the gaps. By default, of `self.methods`."""
        methods = self.methods if methods is None else methods
        for noise, domain, method in product(self.noises, self.domains, methods):
            if score := self.scores.get(domain, noise, method):
                yield score

    def caveats(self, methods: Sequence[str] = ()) -> list[Note]:
        """What a reader of this slice must be told, such as gaps. By default, of `self.methods`."""
        return notes.caveats(self.scores, self.domains, self.noises, methods or self.methods)

    def refusal(self, message: str, *fix: str | Option) -> NotApplicable:
        """An error to raise where there is nothing to show. It names any gaps that may be the cause."""
        gaps = notes.gap_notes(self.scores, self.domains, self.noises)
        return NotApplicable(" ".join([message, *gaps]), *fix)


# A *scope* turns a request into a slice. These differ in what they take where the user names nothing.
Scope = Callable[[Scores, Request], ResultSlice]


def at_all_rates(scores: Scores, request: Request) -> ResultSlice:
    """Every noise rate and every domain."""
    if request.noise is not None:
        return at_one_rate(scores, request)
    return ResultSlice(
        scores, request, scores.noises(), scores.find_domains(request.domains) or scores.domains()
    )


def at_one_rate(scores: Scores, request: Request) -> ResultSlice:
    """The lowest noise rate, and every domain that was run at it."""
    noise = scores.find_noise(request.noise)
    named = scores.find_domains(request.domains)
    for domain in named:
        scores.find_noise(noise, domain)  # raises if the domain lacks that rate
    return ResultSlice(scores, request, [noise], named or scores.domains(noise))


def on_first_domain(scores: Scores, request: Request) -> ResultSlice:
    """The first domain, at its lowest noise rate."""
    domain = named_domain(scores, request) or scores.domains(scores.find_noise(request.noise))[0]
    return ResultSlice(scores, request, [scores.find_noise(request.noise, domain)], [domain])


def on_example_domain(scores: Scores, request: Request) -> ResultSlice:
    """As `on_first_domain`, but the paper's example if the run has it."""
    candidates = scores.domains(scores.find_noise(request.noise))
    domain = named_domain(scores, request) or example_domain(candidates)
    return ResultSlice(scores, request, [scores.find_noise(request.noise, domain)], [domain])


def named_domain(scores: Scores, request: Request) -> str | None:
    """The domain that the user named, for a view that shows one."""
    if len(request.domains) > 1:
        raise InputError("This shows one domain at a time.", "Give ", Option("domains"), " once.")
    return scores.find_domains(request.domains)[0] if request.domains else None


def example_domain(candidates: Sequence[str]) -> str:
    """The paper's example if it is a candidate, else the first."""
    return PAPER_EXAMPLE if PAPER_EXAMPLE in candidates else candidates[0]


@dataclass(frozen=True)
class View(Generic[Output]):
    """What tables and figures declare alike. Call it with a run's scores and the fields of a `Request`."""

    name: str  # as in `c45ens table NAME` or `c45ens plot NAME`
    summary: str  # its line in that command's help
    build: Callable[[ResultSlice], Output]  # raises InputError if the view does not apply to the run
    _: KW_ONLY
    # The fields of `Request` that it obeys, and "metric" if it obeys `scores.metric`. Any other is refused.
    options: Sequence[str] = ()
    scope: Scope = at_all_rates
    order: int = 1000  # in the help and on the page, lowest first

    def __call__(self, scores: Scores, **options: Any) -> Output:
        return self.build(self.scope(scores, Request(**options)))


@dataclass(frozen=True, kw_only=True)
class TableView(View[Table]):
    written_by_run: bool = False  # every run writes it in its folder, and the page shows it
    folded: bool = False  # the page shows it closed
    # Whether it adds nothing to a page that opens with a summary of the run's only domain.
    is_redundant: Callable[[Scores], bool] = lambda scores: False

    @property
    def stem(self) -> str:
        """The name of its files, without the extension."""
        return f"table-{self.name}" if self.name.isdigit() else self.name

    def __call__(self, scores: Scores, **options: Any) -> Table:
        # The key holds the options too, so that two variants of a table can stand in one LaTeX document.
        words = [self.stem]
        if scores.metric is not ERROR:
            words.append(scores.metric.name)
        for option, value in sorted(options.items()):
            if option in STYLE_OPTIONS:  # a reference to a table should outlast a change of its style
                continue
            if isinstance(value, tuple | list):
                words.extend(value)
            else:
                words.append(option if value is True else str(value))
        return replace(super().__call__(scores, **options), key=" ".join(words))


class FigureSpec(NamedTuple):
    """One figure for the page to draw."""

    stem: str  # the name of its files, without the extension
    name: str  # of its view
    options: dict[str, Any]


# The figures that the page draws of one view. Each is a suffix for the names of its files, and its options.
Variants = Callable[[Scores], Iterable[tuple[str, dict[str, Any]]]]


def once(scores: Scores) -> Iterator[tuple[str, dict[str, Any]]]:
    """The page draws the figure once, with its defaults."""
    yield "", {}


def page_domains(scores: Scores) -> list[str]:
    """The few domains that get figures of their own on the page."""
    return scores.noise_domains()[:MAX_PAGE_DOMAINS]


@dataclass(frozen=True, kw_only=True)
class FigureView(View["Plot"]):
    on_page: Variants = lambda scores: ()  # by default the page does not draw it
    in_summary: bool = False  # the page draws it for each of a user's own domains
    listed: bool = True  # `c45ens plot` offers it


class _ViewTraits(TypedDict, total=False):
    options: Sequence[str]
    scope: Scope
    order: int


class _TableTraits(_ViewTraits, total=False):
    written_by_run: bool
    folded: bool
    is_redundant: Callable[[Scores], bool]


class _FigureTraits(_ViewTraits, total=False):
    on_page: Variants
    in_summary: bool
    listed: bool


def table_view(
    name: str, summary: str, **traits: Unpack[_TableTraits]
) -> Callable[[Callable[[ResultSlice], Table]], TableView]:
    """Declare the decorated function as a table. The traits are the fields of `TableView`."""
    return lambda build: TableView(name, summary, build, **traits)


def figure_view(
    name: str, summary: str, **traits: Unpack[_FigureTraits]
) -> Callable[[Callable[[ResultSlice], "Plot"]], FigureView]:
    """Declare the decorated function as a figure. The traits are the fields of `FigureView`."""
    return lambda build: FigureView(name, summary, build, **traits)
