"""`sample`, `samples` and `stream`: check the options, choose a sampler, and draw from it."""

from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from ..index import CorpusReader, Index, reader_of
from ..models.sample_options import SampleOptions
from ..support.arrays import Array
from ..verbs.answer import Answer, Fields
from ..verbs.cells import as_text
from ..verbs.option import MOST_ROWS, Option
from ..verbs.signature import checked, refuse_unknown, shows_keywords, with_defaults
from ..verbs.verb import verb
from .model_options import BAGS, MODEL, ORDER
from .monkey import MonkeySampler
from .sample_plan import UNSTEERED, USUAL_LENGTH, SamplePlan, checked_order, plan_sample
from .sample_stream import Sample, Sampler, draw

if TYPE_CHECKING:
    from ..models.model import Model
    from ..structure.bags.bag_file import Bags


class GenerationOptions(SampleOptions, total=False):
    model: Annotated["str | Model | None", MODEL._replace(usual="unsmoothed counts")]
    bags: Annotated["Bags | None", BAGS]


@shows_keywords
def sample(
    index: Index,
    order: float | None = None,
    length: int | None = None,
    **options: Unpack[GenerationOptions],
) -> str | Array:
    """Return the prompt and up to `length` more tokens, each drawn given the last `order` - 1.

    Without a `prompt`, it starts from a random n-gram. It stops early at a context that has no
    continuation. The order defaults to the one that the index was built with, and may be
    `math.inf`. The model "bags" finds its own word classes unless it is given `bags`.
    """
    refuse_unknown(GenerationOptions, options)  # such as `count`, which `stream` would take
    return next(stream(index, order, length, count=1, **options)).read()


@shows_keywords
def samples(
    index: Index,
    order: float | None = None,
    length: int | None = None,
    *,
    count: int,
    **options: Unpack[GenerationOptions],
) -> Iterator[str | Array]:
    """Generate `count` samples from one seed. The first is the one that `sample` returns."""
    return map(Sample.read, stream(index, order, length, count=count, **options))


@checked
def stream(
    index: Index,
    order: Annotated[float | None, ORDER] = None,
    length: Annotated[
        int | None,
        Option(
            "The most tokens to write after the prompt.",
            "TOKENS",
            usual=f"{USUAL_LENGTH}, or more for whole documents",
            least=0,
            limit=1_000_000,
        ),
    ] = None,
    *,
    count: Annotated[int, Option("The number of samples.", "K", least=0, limit=MOST_ROWS)] = 1,
    **options: Unpack[GenerationOptions],
) -> Iterator[Sample]:
    """Generate what `samples` does, as `Sample` streams that can be read in any order or thread.

    With `longest_copy=True`, each measures the longest run of tokens that it copies from the
    corpus.
    """
    reader, options = reader_of(index), with_defaults(GenerationOptions, options)
    order = checked_order(order)
    plan = plan_sample(reader, length, options)
    if options["model"] is None and options["bags"] is None:
        sampler = _monkey_sampler(reader, order, plan)
    else:
        sampler = _model_sampler(index, order, plan, options)
    return draw(reader, sampler, plan, count)


@verb('book.mmk -n 5 --prompt "Call me" --seed 7', extends=stream, formats=("json",))
def answer(longest_copy: bool = False, **options: Any) -> Answer:
    """Write text at random, as a monkey that knows the corpus would.

    Each token is drawn from those that follow the n-1 tokens before it.
    """
    drawn = stream(longest_copy=longest_copy, **options)
    columns = ["text", "length", "longest_copy"] if longest_copy else ["text", "length"]

    def row(sample: Sample) -> Fields:
        values = as_text(sample.read()), sample.length, sample.longest_copy
        return dict(zip(columns, values, strict=False))

    return Answer(columns, map(row, drawn), result=drawn)


def _monkey_sampler(reader: CorpusReader, order: float | None, plan: SamplePlan) -> Sampler:
    finite = reader.longest_document + 2 if order == inf else int(order or reader.order)
    if order != inf and plan.steering == UNSTEERED:
        return MonkeySampler(reader, finite, plan.context)
    from .steered_sampler import SteeredSampler

    return SteeredSampler(reader, finite, plan)


def _model_sampler(
    index: Index, order: float | None, plan: SamplePlan, options: GenerationOptions
) -> Sampler:
    from .model_choice import chosen_model
    from .steered_sampler import SteeredSampler

    model = chosen_model(index, options["model"], order, options["bags"])
    return SteeredSampler(index.reader, model, plan)
