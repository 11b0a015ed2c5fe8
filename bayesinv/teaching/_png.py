"""A picture as a PNG in base64: small for a notebook's file, or quick for a moving slider."""

import base64
import io
import struct
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image


class _Band(NamedTuple):
    """Some rows that are compressed together."""

    rgba: bytearray  # which, unlike bytes, is quickly compared with an array's memory
    rows: bytes
    compressed: bytes


_ROWS = 16
#: The latest band at each first row, for each width of picture.
_LATEST: dict[tuple[int, int], _Band] = {}


def small(image: Image.Image) -> str:
    image.save(buffer := io.BytesIO(), "png", compress_level=6)
    return base64.b64encode(buffer.getvalue()).decode()


def _chunk(content: bytes) -> bytes:
    return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))


def _rows(rgba: NDArray[np.uint8]) -> bytes:
    """The red, green and blue of each row, after the zero byte that means “no filter”."""
    height, width, _ = rgba.shape
    image = Image.frombuffer("RGBA", (width, height), rgba, "raw", "RGBA", 0, 1)
    padded = image.tobytes("raw", "RGB", 3 * width + 1)
    return b"\0" + padded[:-1]


def quick(rgba: NDArray[np.uint8]) -> str:
    """Compress only the bands that differ from the last picture's, and filter no rows.

    Pillow would filter and compress them all, which takes four times as long.
    """
    height, width, _ = rgba.shape
    deflate = zlib.compressobj(1, wbits=-zlib.MAX_WBITS)
    stream, checksum = [b"\x78\x01"], zlib.adler32(b"")  # zlib's header, for its fastest level
    for top in range(0, height, _ROWS):
        pixels, band = rgba[top : top + _ROWS], _LATEST.get((top, width))
        if band is None or band.rgba != pixels.data:
            rows = _rows(pixels)
            # After a full flush, no band refers back to the bytes of another.
            compressed = deflate.compress(rows) + deflate.flush(zlib.Z_FULL_FLUSH)
            band = _LATEST[top, width] = _Band(bytearray(pixels.data), rows, compressed)
        stream.append(band.compressed)
        checksum = zlib.adler32(band.rows, checksum)
    stream += [deflate.flush(), struct.pack(">I", checksum)]
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # 8 bits each of R, G and B
    parts = b"IHDR" + header, b"IDAT" + b"".join(stream), b"IEND"
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(map(_chunk, parts))).decode()
