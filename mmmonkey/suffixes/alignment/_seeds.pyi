from typing import final

__pyx_capi__: dict[str, object]  # what other kernels call

@final
class Seeds: ...
