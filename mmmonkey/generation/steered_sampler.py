"""Sampling with a model, a temperature or a limit on copying, and sampling whole documents."""

from array import array
from collections.abc import Iterator
from itertools import chain
from typing import Protocol
from weakref import WeakKeyDictionary

from ..errors import SamplingError
from ..index import CorpusReader
from ..index.readers.context_tree import anchored_tree, plain_tree
from ..models._longest_context import Longest
from ..models._predictor import Predictor
from ..support.arrays import Symbols
from ..support.system.limits import usable_cores
from ..support.threads import Lender
from ._steerer import Steerer
from .sample_plan import SamplePlan, Steering

BLOCK = 1 << 10  # tokens
TRIES = 1000

# The steerers last used with each model or corpus are kept for the sake of their cached tables.
_latest: WeakKeyDictionary[object, tuple[object, Lender[Steerer]]] = WeakKeyDictionary()


class Predicting(Protocol):
    def predictor(self) -> Predictor: ...


class SteeredSampler:
    def __init__(self, reader: CorpusReader, model: Predicting | int, plan: SamplePlan) -> None:
        """`model` is a language model, or an integer for a monkey of that order."""
        steering = plan.steering
        if not steering.temperature:
            steering = steering._replace(temperature=1, top_k=1)
        self._whole, self._prompt = steering.whole, plan.context
        self._tries = 1 if steering.top_k == 1 else TRIES  # with no choice, all tries are alike
        self._reach = reader.longest_document + 1  # no model looks further back
        self._reader, self._model, self._steering = reader, model, steering
        self._steerers = _steerers_for(reader, model, steering)

    def write(self, length: int, seed: int) -> Iterator[Symbols]:
        with self._steerers.lent(self._new_steerer) as steerer:
            steerer.state = seed
            yield from self._write(steerer, length)

    def _new_steerer(self) -> Steerer:
        reader, (temperature, top_k, top_p, whole, max_copy) = self._reader, self._steering
        if isinstance(self._model, int):
            tree = anchored_tree(reader, usable_cores()) if whole else plain_tree(reader)
            predictor: Predictor = Longest(tree, min(self._model - 1, self._reach), whole)
        else:
            predictor = self._model.predictor()
        copied = None
        if max_copy is not None:
            copied = Longest(plain_tree(reader), min(max_copy, self._reach), False)
        return Steerer(predictor, copied, temperature, top_k or 2**62, top_p, whole)

    def _write(self, steerer: Steerer, length: int) -> Iterator[Symbols]:
        if not self._whole:
            blocks = self._blocks(steerer, length)
            if not (first := next(blocks)) and length:
                raise SamplingError("No token can come next without a longer copy than is allowed.")
            yield from chain([first], blocks)
            return
        for _ in range(self._tries):
            document = array("I", b"".join(self._blocks(steerer, length + 1)))
            if steerer.ended:
                yield document
                return
        raise SamplingError(f"No document came to its end within {length:,} tokens.")

    def _blocks(self, steerer: Steerer, length: int) -> Iterator[Symbols]:
        text = self._prompt[:]
        steerer.begin(text)
        while True:
            before, wanted = len(text), min(length, BLOCK)
            written = steerer.write(text, wanted)
            yield text[before:]
            length -= written
            if written < wanted or not length:
                return
            if len(text) > 2 * self._reach:
                del text[: -self._reach]


def _steerers_for(
    reader: CorpusReader, model: Predicting | int, steering: Steering
) -> Lender[Steerer]:
    """Return the pool of steerers, reusing the last sample's if its settings were the same."""
    # A model is its own key. A monkey is only an order, so its key is the corpus's reader.
    owner, use = (reader, (model, steering)) if isinstance(model, int) else (model, steering)
    latest_use, steerers = _latest.get(owner, (None, Lender[Steerer]()))
    if latest_use != use:
        steerers = Lender()
        _latest[owner] = use, steerers
    return steerers
