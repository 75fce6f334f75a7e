"""The keywords that `Model.sample` shares with `mmmonkey.sample`."""

from typing import Annotated, TypedDict

from ..text.units import TextOrIds
from ..verbs.signature import Keyword


class SampleOptions(TypedDict, total=False):
    prompt: TextOrIds | None
    seed: int | None
    temperature: Annotated[float, Keyword(1)]
    top_k: int | None
    top_p: Annotated[float, Keyword(1)]
    whole: Annotated[bool, Keyword(False)]
    max_copy: int | None
    longest_copy: Annotated[bool, Keyword(False)]
