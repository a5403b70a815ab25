"""Makes the pictures of the README and the tutorial. Run it with `make images`.

It needs a display, for `atrest view`, and Chromium, for the pictures of pages.
"""

import argparse
import os
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from generated import read_png

# The tutorial shows the same file.
BEHIND = """<mujoco>
  <include file="scene.xml"/>
  <worldbody><camera name="behind" pos="-0.1 0.4 0.55" xyaxes="-4 -1 0 1 -4 3"/></worldbody>
</mujoco>
"""
FRAME = ("--width", "400", "--height", "300")
SIDE_BY_SIDE = """<body style="margin:0;display:flex">
<img src="color0.png" width="400"><img src="out/after.png" width="400">
"""


def write_png(path: Path, rgb: NDArray[np.generic]) -> None:
  height, width, _ = rgb.shape
  rows = b"".join(b"\0" + row.tobytes() for row in rgb.astype(np.uint8))
  header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
  data = b"\x89PNG\r\n\x1a\n"
  for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 9), b"IEND"):
    data += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
  path.write_bytes(data)


def draw_inputs(scene: Path, out: Path) -> None:
  """At half size. Near is bright in the depth picture, and a missing reading is black."""
  color, depth, mask = (read_png(scene / f"{n}0.png")[::2, ::2] for n in ("color", "depth", "mask"))
  brightness = np.interp(depth, np.percentile(depth[depth > 0], [0, 98]), [255, 40])
  hues = 2 * np.pi * (0.618 * (mask - 1) + np.array([0, -1, 1]) / 3)
  write_png(out / "input_color.png", color)
  write_png(out / "input_depth.png", np.repeat(brightness * (depth > 0), 3, axis=2))
  write_png(out / "input_mask.png", (150 + 100 * np.cos(hues)) * (mask > 0))


def run(*command: str | Path, status: int = 0) -> None:
  done = subprocess.run(command, capture_output=True, text=True, check=False)
  if done.returncode != status:
    raise SystemExit(f"{command[0]} exited with {done.returncode}:\n{done.stderr}")


def photograph_page(page: Path, width: int, height: int, zoom: float, picture: Path) -> None:
  # Chromium does not start as root with its sandbox.
  browser = ["chromium", "--headless", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
  window = [f"--window-size={width},{height}", f"--force-device-scale-factor={zoom}"]
  run(*browser, *window, "--hide-scrollbars", f"--screenshot={picture}", page.absolute().as_uri())


def main() -> None:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("bin", type=Path, help="the folder with atrest and atrest-example")
  parser.add_argument("work", type=Path, help="the scenes and their results are kept here")
  args = parser.parse_args()
  programs, out = args.bin.absolute(), Path(__file__).absolute().parent
  atrest, demo, floating = programs / "atrest", Path("demo"), Path("floating")
  # The report shows the manifest's path, so the paths are kept relative.
  args.work.mkdir(parents=True, exist_ok=True)
  os.chdir(args.work)

  for scene, status in ((demo, 0), (floating, 1)):
    run(programs / "atrest-example", scene.name, "-o", scene)
    run(atrest, "fit", scene / "scene.json", "-o", scene / "out", status=status)
  draw_inputs(demo, out)

  (demo / "out/behind.xml").write_text(BEHIND)
  for name, model, *options in (
    ("from_camera", demo / "out/scene.xml", "--camera", "view0"),
    ("from_behind", demo / "out/behind.xml", "--camera", "behind"),
    ("hulls", demo / "out/behind.xml", "--camera", "behind", "--hulls"),
    ("floating", floating / "out/scene.xml", "--camera", "view0", "--seconds", "1"),
  ):
    run(atrest, "view", model, *options, *FRAME, "--screenshot", out / f"{name}.png")

  photograph_page(demo / "out/report.html", 1000, 870, 0.7, out / "report.png")
  after = ("--camera", "view0", "--seconds", "60", "--screenshot", demo / "out/after.png")
  run(atrest, "view", demo / "out/scene.xml", *after)
  (demo / "both.html").write_text(SIDE_BY_SIDE)
  photograph_page(demo / "both.html", 800, 300, 1, out / "demo.png")


if __name__ == "__main__":
  main()
