"""A picture as a PNG in base64: small for a notebook's file, or quick for a moving slider."""

import base64
import io
import struct
import zlib

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_BAND = 16  # rows that are compressed together
#: For the band that starts at each row, the bytes that it last held, plain and compressed.
_LAST: dict[int, tuple[bytes, bytes]] = {}


def small(image: Image.Image) -> str:
    image.save(buffer := io.BytesIO(), "png", compress_level=6)
    return base64.b64encode(buffer.getvalue()).decode()


def _chunk(content: bytes) -> bytes:
    return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))


def _rows(rgba: NDArray[np.uint8]) -> bytes:
    """The red, green and blue of each row, after the zero byte that means “no filter”."""
    padded = Image.fromarray(rgba).tobytes("raw", "RGB", 3 * rgba.shape[1] + 1)
    return b"\0" + padded[:-1]


def quick(rgba: NDArray[np.uint8]) -> str:
    """Compress only the bands that differ from the last picture's, and filter no rows.

    Pillow would filter and compress them all, which takes four times as long.
    """
    deflate = zlib.compressobj(1, wbits=-zlib.MAX_WBITS)
    stream, checksum = [b"\x78\x01"], zlib.adler32(b"")  # zlib's header, for its fastest level
    for top in range(0, len(rgba), _BAND):
        rows = _rows(rgba[top : top + _BAND])
        if top not in _LAST or _LAST[top][0] != rows:
            # After a full flush, no band refers back to the bytes of another.
            _LAST[top] = rows, deflate.compress(rows) + deflate.flush(zlib.Z_FULL_FLUSH)
        stream.append(_LAST[top][1])
        checksum = zlib.adler32(rows, checksum)
    stream += [deflate.flush(), struct.pack(">I", checksum)]
    height, width, _ = rgba.shape
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # 8 bits each of R, G and B
    parts = b"IHDR" + header, b"IDAT" + b"".join(stream), b"IEND"
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(map(_chunk, parts))).decode()
