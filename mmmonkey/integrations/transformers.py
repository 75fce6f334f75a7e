"""Logits processors for `generate()` in Hugging Face's transformers."""

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import SamplingError, UsageError, WrongTypeError
from ..index import Index, reader_of
from ..index.readers.token_ids import LARGEST_VOCABULARY, check_vocabulary, vocabulary_size
from ..models.model import Model
from ..support.argument_checks import import_extra, real_number, whole_number
from ..support.arrays import Array

torch = import_extra("torch", "transformers")
if TYPE_CHECKING:
    LogitsProcessor = object
else:
    LogitsProcessor = import_extra("transformers", "transformers").LogitsProcessor

Tensor = Any


class Interpolate(LogitsProcessor):
    """A logits processor that mixes an n-gram `model` into the neural model, with this `weight`.

    `end` is the id that ends a document, or a list of them. `pad` is the id that a batch is padded
    with on the left; it matters only if the corpus has that id. A token that is already forbidden
    stays forbidden.
    """

    def __init__(
        self,
        model: Model,
        weight: float = 0.3,
        *,
        end: int | Sequence[int] | None = None,
        pad: int | None = None,
    ) -> None:
        if not isinstance(model, Model):
            raise WrongTypeError(f"Expected a model such as KneserNey, not {type(model).__name__}.")
        self.model, self.weight = model, real_number("weight", weight)
        ends = end if isinstance(end, (list, tuple)) else [] if end is None else [end]
        self._ends = sorted({whole_number("id of the end", each, 0) for each in ends})
        self.end, self.pad = end, _checked_id("padding", pad)
        if not 0 <= self.weight <= 1:
            raise UsageError(f"The weight must be from 0 to 1, not {weight}.")
        vocabulary_size(model.index.reader, None)

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        contexts = _contexts(input_ids, scores, self.pad)
        check_vocabulary(self.model.index.reader, scores.shape[1])
        if not self.weight:  # in beam search, even renormalising would change the result
            return scores
        theirs, ends = scores.float().log_softmax(1), self._ends
        ours = self.model.logprobs(contexts, scores.shape[1], max(ends, default=None))
        ours = torch.from_numpy(ours).to(scores.device)
        if len(ends) > 1:  # the corpus has one kind of end, so the network decides among the ids
            shares = theirs[:, ends].log_softmax(1).nan_to_num(-inf, neginf=-inf)
            ours[:, ends] = ours[:, ends].logsumexp(1, keepdim=True) + shares
        kept, given = torch.tensor([1 - self.weight, self.weight]).log().tolist()
        mixed = torch.logaddexp(theirs + kept, ours + given)
        # Some processors forbid a token with the lowest finite number instead of -inf.
        forbidden = scores <= torch.finfo(scores.dtype).min
        mixed = mixed.masked_fill(forbidden, -inf).log_softmax(1)
        return mixed.masked_fill(forbidden, -inf).to(scores.dtype)


class NoCopy(LogitsProcessor):
    """A logits processor that forbids completing any run of `length` tokens found in the corpus.

    The prompt's tokens count towards a run. `pad` is as for `Interpolate`.
    """

    def __init__(self, index: Index, length: int = 10, *, pad: int | None = None) -> None:
        vocabulary_size(reader_of(index), None)
        self.index, self.length = index, whole_number("length", length, 1)
        self.pad = _checked_id("padding", pad)

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        contexts = _contexts(input_ids, scores, self.pad)
        check_vocabulary(self.index.reader, scores.shape[1])
        first = contexts.shape[1] - (self.length - 1)
        if first < 0:
            return scores
        found = self.index.next_many(contexts[:, first:])
        rows = np.repeat(np.arange(len(contexts)), np.diff(found.bounds))
        allowed = scores.clone()
        allowed[torch.from_numpy(rows), torch.from_numpy(found.ids)] = -inf
        least = torch.finfo(scores.dtype).min
        if ((scores > least).any(1) & ~(allowed > least).any(1)).any():
            raise SamplingError(
                f"Every token that is allowed here would copy {self.length} tokens of the corpus;"
                " allow more tokens, or a longer copy."
            )
        return allowed


def _checked_id(name: str, id: int | None) -> int | None:
    return None if id is None else whole_number(f"id of the {name}", id, 0)


def _contexts(input_ids: Tensor, scores: Tensor, pad: int | None) -> Array:
    """Return the ids as an array, with left padding replaced by an id that the corpus lacks."""
    tensors = input_ids, scores
    if not all(map(torch.is_tensor, tensors)):
        raise WrongTypeError("Expected the ids and the scores as tensors.")
    if input_ids.ndim != 2 or scores.ndim != 2 or len(input_ids) != len(scores):
        shapes = " and ".join(str(list(tensor.shape)) for tensor in tensors)
        raise UsageError(f"Expected [rows, length] ids and [rows, size] scores, not {shapes}.")
    ids: Array = input_ids.cpu().numpy()
    if pad is None:
        return ids
    return np.where(np.logical_and.accumulate(ids == pad, 1), np.int64(LARGEST_VOCABULARY), ids)
