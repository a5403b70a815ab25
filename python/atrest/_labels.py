"""Reading the label files that a fit writes. These are no decoders for other files."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

_SIGNATURE_BYTES = 8


def label_image(png: bytes) -> NDArray[np.uint16]:
  """The library writes one grey image in one chunk, with no filter on its rows."""
  chunks, start = {}, _SIGNATURE_BYTES
  while start < len(png):
    size, kind = struct.unpack_from(">I4s", png, start)
    chunks[kind] = png[start + 8 : start + 8 + size]
    start += size + 12
  _, height, bits = struct.unpack_from(">IIB", chunks[b"IHDR"])
  rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, -1)
  return rows[:, 1:].copy().view(f">u{bits // 8}").astype(np.uint16)


def label_cloud(ply: bytes) -> NDArray[np.float64]:
  """The library writes text, whose last line is the viewpoint."""
  return np.loadtxt(ply.partition(b"end_header\n")[2].decode().splitlines()[:-1], ndmin=2)
