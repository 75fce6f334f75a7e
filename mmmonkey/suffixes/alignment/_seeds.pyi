from typing import final

@final
class Seeds: ...
