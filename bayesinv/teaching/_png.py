"""A picture as a PNG in base64: small for a notebook's file, or quick for a moving slider."""

import base64
import io
import struct
import zlib

import numpy as np
from PIL import Image


def small(image: Image.Image) -> str:
    image.save(buffer := io.BytesIO(), "png", compress_level=6)
    return base64.b64encode(buffer.getvalue()).decode()


def quick(image: Image.Image) -> str:
    """With unfiltered rows. Pillow always tries filters, which takes over twice as long."""

    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    rows = np.pad(np.asarray(image).reshape(image.height, -1), [(0, 0), (1, 0)])
    header = struct.pack(">IIBBBBB", *image.size, 8, 2, 0, 0, 0)  # 8 bits each of R, G and B
    parts = b"IHDR" + header, b"IDAT" + zlib.compress(rows.data, 1), b"IEND"
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))).decode()
