"""The keywords that `Model.sample` shares with `mmmonkey.sample`."""

from typing import Annotated, TypedDict

from ..index.queries.options import query_option
from ..text.units import TextOrIds
from ..verbs.option import Default, Option, seed_option


class SampleOptions(TypedDict, total=False):
    prompt: Annotated[
        TextOrIds | None, query_option("Go on from this text.", "TEXT", usual="a random n-gram")
    ]
    seed: Annotated[int | None, seed_option("text")]
    temperature: Annotated[
        float, Default(1), Option("Below 1 it favours likely tokens, and above 1 rare ones.", "T")
    ]
    top_k: Annotated[
        int | None, Option("Draw only from the K likeliest tokens.", "K", least=1, noun="top-k")
    ]
    top_p: Annotated[
        float, Default(1), Option("Draw only from the likeliest tokens that add up to P.", "P")
    ]
    whole: Annotated[bool, Default(False), Option("Write whole documents, from a start to an end.")]
    max_copy: Annotated[
        int | None,
        Option(
            "Copy no more than K tokens in a row from the corpus.",
            "K",
            least=1,
            noun="longest copy",
        ),
    ]
    longest_copy: Annotated[
        bool, Default(False), Option("Report the longest run that is copied from the corpus.")
    ]
