"""The options that choose a model, which `sample` and `score` share."""

from math import inf

from ..verbs.option import Kind, Option, order_option

MODELS = ("kneser-ney", "fallback", "infinity", "bags")

MODEL = Option("The language model.", kind=str, choices=MODELS)
BAGS = Option("The word classes of the bag model.", "FILE", Kind.BAGS, usual="found automatically")
ORDER = order_option(
    "The n-gram order, or inf for the longest context that the corpus has.",
    "the index's",
    kind=Kind.ORDER,
    least=1,
    prepare=lambda order, _: inf if order == "inf" else order,
)
