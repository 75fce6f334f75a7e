"""`sample`, `samples` and `stream`: check the options, choose a writer, and draw from it."""

from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING, Unpack

from ..index import CorpusReader, Index, reader_of
from ..models.sample_options import SampleOptions
from ..support.argument_checks import whole_number
from ..support.arrays import Array
from ..verbs.signature import refuse_unknown, shows_keywords, with_defaults
from .monkey import MonkeySampler
from .sample_plan import UNSTEERED, SamplePlan, checked_drawing, checked_order
from .sample_stream import Sample, Sampler, draw

if TYPE_CHECKING:
    from ..models.model import Model
    from ..structure.bags.bag_file import Bags


class GenerationOptions(SampleOptions, total=False):
    model: "str | Model | None"
    bags: "Bags | None"


@shows_keywords
def sample(
    index: Index,
    order: float | None = None,
    length: int | None = None,
    **options: Unpack[GenerationOptions],
) -> str | Array:
    """The prompt, then up to `length` tokens, each drawn from what follows the `order` - 1 before.

    Without a `prompt` it starts from a random n-gram. It stops early at a context that nothing
    follows. The order defaults to the one that the index was built with, and may be `math.inf`.
    The model "bags" finds its bags, unless it is given `bags`.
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
    """`count` samples from one seed. The first is the one that `sample` gives."""
    return map(Sample.read, stream(index, order, length, count=count, **options))


@shows_keywords
def stream(
    index: Index,
    order: float | None = None,
    length: int | None = None,
    *,
    count: int = 1,
    **options: Unpack[GenerationOptions],
) -> Iterator[Sample]:
    """The same samples, each to be read piece by piece, in any order or thread.

    With `longest_copy=True`, each measures the longest run of tokens that it has copied.
    """
    reader, options = reader_of(index), with_defaults(GenerationOptions, options)
    count = whole_number("count", count, 0)
    order = checked_order(order)
    drawing = checked_drawing(reader, length, options)
    if options["model"] is None and options["bags"] is None:
        writer = _monkey_writer(reader, order, drawing)
    else:
        writer = _model_writer(index, order, drawing, options)
    return draw(reader, writer, drawing, count)


def _monkey_writer(reader: CorpusReader, order: float | None, drawing: SamplePlan) -> Sampler:
    finite = reader.longest_document + 2 if order == inf else int(order or reader.order)
    if order != inf and drawing.steering == UNSTEERED:
        return MonkeySampler(reader, finite, drawing.context)
    from .steered_sampler import SteeredSampler

    return SteeredSampler(reader, finite, drawing)


def _model_writer(
    index: Index, order: float | None, drawing: SamplePlan, options: GenerationOptions
) -> Sampler:
    from .model_choice import chosen_model
    from .steered_sampler import SteeredSampler

    model = chosen_model(index, options["model"], order, options["bags"])
    return SteeredSampler(index.reader, model, drawing)
