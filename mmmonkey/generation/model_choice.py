"""Creating a language model from its name."""

from math import inf
from typing import TYPE_CHECKING, Any

from ..errors import UsageError
from ..index import Index
from ..messages import option
from ..models.infinity_gram import Infinity
from ..models.kneser_ney import Fallback, KneserNey
from ..models.model import Model
from ..support.argument_checks import one_of
from .model_options import MODELS

if TYPE_CHECKING:
    from ..structure.bags.bag_file import Bags


def chosen_model(
    index: Index,
    model: str | Model | None = None,
    order: Any = None,
    bags: "Bags | None" = None,
    threads: int | None = None,
    *,
    smoothed: bool = True,
) -> Model:
    """Create the named model. With no name, `bags` or else the `order` decides which."""
    if not isinstance(model, Model | None):
        one_of("model", model, MODELS)
    if not smoothed:
        if bags is not None or model not in (None, "infinity") or order not in (None, inf):
            raise UsageError(f"{option('unsmoothed', True)} goes only with the infinity model.")
        return Infinity(index, False, threads=threads)
    if model is None and bags is not None:
        model = "bags"
    elif model is None:
        model = "infinity" if order == inf else "kneser-ney"
    if model == "bags":
        return _bag_model(index, bags, order, threads)
    if bags is not None:
        other = "one that is already made" if isinstance(model, Model) else model
        raise UsageError(f"{option('bags')} is for the bag model, not for {other}.")
    if isinstance(model, Model):
        if order is not None or model.index.reader.content_id != index.reader.content_id:
            raise UsageError("A model has its own index and order; call its `sample`.")
        return model
    if order is not None and (model == "infinity") != (order == inf):
        raise UsageError(f"The model {model} cannot have the order {order}.")
    if model == "infinity":
        return Infinity(index, threads=threads)
    kind = KneserNey if model == "kneser-ney" else Fallback
    return kind(index, order, threads=threads)


def _bag_model(index: Index, bags: "Bags | None", order: int | None, threads: int | None) -> Model:
    from ..structure.bags.bag_model import BagModel
    from ..structure.bags.bags import bags as find_bags

    if bags is None:
        bags = find_bags(index, threads=threads)
    return BagModel(index, bags, order, threads=threads)
