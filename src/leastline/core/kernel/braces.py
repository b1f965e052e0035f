"""JSON Lines as delimited text, byte for byte: {"x":1,"y":2} becomes x,1,y,2 with blanks between.

A line that is more than that, with an escape or an inner brace, gets a NUL, which the scanner never recognises.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from leastline.core.kernel.calling import call, is_worth
from leastline.core.kernel.cells import CR, LF
from leastline.core.kernel.digits import Array
from leastline.core.kernel.marking import inner
from leastline.core.kernel.numerals import QUOTE, SPACE

OPEN, CLOSE, COLON, COMMA, ESCAPE = b"{}:,\\"
# numpy does this many bytes in the microsecond by which plain work is reckoned.
BYTES_A_MICROSECOND = 100
u8 = np.uint8


@inner
def _seen(before: Any, byte: Any, after: Any) -> Any:
    opens, closes, is_last = byte == OPEN, byte == CLOSE, (after == LF) | (after == CR)
    is_odd = (
        ((opens != (before == LF)) | (closes != is_last) | (byte == ESCAPE)) & (byte != LF) & (byte != CR)
    )
    is_blank, is_comma = opens | closes | (byte == QUOTE), (byte == COLON) & (before == QUOTE)
    return u8(byte * ~(is_blank | is_comma) + is_blank * u8(SPACE) + is_comma * u8(COMMA)) * ~is_odd


def unbrace(before: Array, text: Array, after: Array, seen: Array) -> None:
    for at in range(seen.size):
        seen[at] = _seen(before[at], text[at], after[at])


def unbraced(block: bytes) -> Array:
    text = np.frombuffer(block, u8)
    seen, around = np.empty_like(text), (text[:-2], text[1:-1], text[2:])
    if is_worth(text.size / BYTES_A_MICROSECOND, unbrace, around, (seen[1:-1],)):
        call(unbrace, around, (seen[1:-1],))
    else:
        seen[1:-1] = _seen(*around)
    for end, three in (
        ((0, b"\n" + block[:2] + b"\n"), (-1, (b"\n" + block[-2:] + b"\n")[-3:])) if block else ()
    ):
        seen[end] = _seen(*np.frombuffer(three[:3], u8))
    return seen
