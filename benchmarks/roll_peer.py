"""d20 as released. The parser that it pins imports two parts of `re` by names that Python no longer has."""

import re
import sys

sys.modules.update(sre_parse=re._parser, sre_constants=re._constants)

import d20  # noqa: E402

__all__ = ["d20"]
