"""The validated options of a sample, which all samplers share."""

import os
from array import array
from math import inf
from numbers import Real
from typing import NamedTuple

from ..errors import UsageError
from ..index import CorpusReader
from ..index.queries.context_form import context_of
from ..models.sample_options import SampleOptions
from ..support.argument_checks import real_number, whole_number
from ..support.arrays import Symbols
from ..text.units import TextOrIds

USUAL_LENGTH = 200


class Steering(NamedTuple):
    temperature: float
    top_k: int | None
    top_p: float
    whole: bool
    max_copy: int | None


UNSTEERED = Steering(temperature=1, top_k=None, top_p=1, whole=False, max_copy=None)


class SamplePlan(NamedTuple):
    """The validated options of one call to `stream`."""

    length: int
    seed: int
    prompt: TextOrIds | None
    context: Symbols  # the prompt's symbols
    steering: Steering
    measures_copies: bool


def checked_order(order: object) -> float | None:
    """Validate an order, which is a positive integer, `math.inf`, or None for the default."""
    if order is None:
        return None
    return inf if isinstance(order, Real) and order == inf else whole_number("order", order, 1)


def plan_sample(reader: CorpusReader, length: int | None, options: SampleOptions) -> SamplePlan:
    """Validate the options and make a plan. `options` must already have its defaults filled in."""
    prompt, seed, whole = options["prompt"], options["seed"], options["whole"]
    if length is None:
        length = max(2 * reader.longest_document, USUAL_LENGTH) if whole else USUAL_LENGTH
    if seed is None:
        seed = int.from_bytes(os.urandom(8))
    return SamplePlan(
        length=length,
        seed=seed,
        prompt=prompt,
        context=array("I") if prompt is None else context_of(reader, prompt, whole),
        steering=_checked_steering(options),
        measures_copies=options["longest_copy"],
    )


def _checked_steering(options: SampleOptions) -> Steering:
    temperature = real_number("temperature", options["temperature"])
    top_p = real_number("top-p", options["top_p"])
    if temperature < 0 or not 0 < top_p <= 1:
        raise UsageError("The temperature must be 0 or more, and top-p above 0 and at most 1.")
    return Steering(
        temperature=temperature,
        top_k=options["top_k"],
        top_p=top_p,
        whole=bool(options["whole"]),
        max_copy=options["max_copy"],
    )
