"""Every row of the tables of options, through the manifest, the command and Python."""

import ast
import ctypes
import json
import math
import shutil
from pathlib import Path

import pytest

import atrest
from atrest._options import EXPORT, FIT, VALIDATE, choices
from programs import BUILD, ROBOT, SOURCE, run

ATREST = BUILD / "bin/atrest"
BOOL, INT, CHOICE, NUMBER = range(4)
IN_MANIFEST, IN_REPORT = 1, 4
TABLES = [
  pytest.param(FIT, "AtrestOptions", atrest.FitOptions, ["fit", "batch"], id="fit"),
  pytest.param(EXPORT, "AtrestExportOptions", atrest.ExportOptions, ["export"], id="export"),
  pytest.param(
    VALIDATE, "AtrestValidateOptions", atrest.ValidateOptions, ["validate"], id="validate"
  ),
]
CUBE = """<mujoco><worldbody><geom type="plane" size="1 1 1"/><body pos="0 0 .05"><freejoint/>
  <geom type="box" size=".05 .05 .05"/></body></worldbody></mujoco>"""


def flag(table, name):
  row = table.rows[name]
  negation = "no-" if getattr(table.defaults(), name) is True else ""
  return "--" + negation + (row.flag or row.name).decode().replace("_", "-")


def arguments(table, values):
  for name, value in values.items():
    if isinstance(value, bool):
      yield flag(table, name)
    else:
      is_angle = table.rows[name].unit == b"rad"
      yield f"{flag(table, name)}={math.degrees(value) if is_angle else value}"


def changed(table, name):
  """A value in range that is not the default, for an option that is no text."""
  row, default = table.rows[name], getattr(table.defaults(), name)
  if row.type == BOOL:
    return not default
  if row.type == CHOICE:
    return choices(row)[default - 1]
  if row.type == INT:
    return default + 1 if default < row.high else default - 1
  return (default + row.low) / 2 if default > row.low else row.low + (row.high - row.low) / 64


@pytest.mark.parametrize(("table", "struct", "keywords", "commands"), TABLES)
def test_each_row_is_a_field_a_flag_and_a_typed_keyword(table, struct, keywords, commands):
  lines = [f'_Static_assert(sizeof({struct}) == {ctypes.sizeof(table.struct)}, "");']
  for name, _ in table.struct._fields_:
    if not name.startswith("_"):
      offset = getattr(table.struct, name).offset
      lines.append(f'_Static_assert(offsetof({struct}, {name}) == {offset}, "");')
  Path("layout.c").write_text("\n".join(["#include <atrest.h>", *lines]))
  run("cc", "-fsyntax-only", f"-I{SOURCE}/pipeline/include", "layout.c")

  assert len(table.rows) >= (4 if table is EXPORT else 14)
  for command in commands:
    text = run(ATREST, command, "--help").splitlines()
    for name, row in table.rows.items():
      assert any(f"{flag(table, name)} " in line and row.help.decode() in line for line in text)
      assert row.help.decode() in keywords.__doc__

  stub = ast.parse((BUILD / "python/atrest/_keywords.pyi").read_text())
  (typed,) = (node for node in stub.body if getattr(node, "name", "") == keywords.__name__)
  assert [line.target.id for line in typed.body] == list(keywords.__annotations__) == [*table.rows]


@pytest.mark.filterwarnings("ignore::atrest.AtrestWarning")
def test_each_reported_option_arrives_from_python_the_command_and_the_manifest(tower):
  reported = [name for name, row in FIT.rows.items() if not row.omit & IN_REPORT]
  values = {name: changed(FIT, name) for name in reported if FIT.rows[name].type <= NUMBER}
  expected = dict.fromkeys(reported) | values
  with_host = values | {"host": str(ROBOT)}
  assert atrest.fit(tower, **with_host).report["options"] == pytest.approx(expected | with_host)

  run(ATREST, "fit", tower, "-o", "out", *arguments(FIT, with_host))
  report = json.loads(Path("out/report.json").read_text())
  assert report["options"] == pytest.approx(expected | with_host)
  assert all(f">{name}<" in Path("out/report.html").read_text() for name in reported)

  allowed = {name: values[name] for name in values if not FIT.rows[name].omit & IN_MANIFEST}
  manifest = shutil.copytree(tower.parent, Path("in")) / tower.name
  manifest.write_text(json.dumps(json.loads(tower.read_text()) | {"options": allowed}))
  options = atrest.fit(manifest).report["options"]
  assert {name: options[name] for name in allowed} == pytest.approx(allowed)


def test_the_limits_of_a_validation_arrive_from_python_and_the_command():
  Path("cube.xml").write_text(CUBE)
  numbers = [name for name, row in VALIDATE.rows.items() if row.type <= NUMBER]
  values = {name: changed(VALIDATE, name) for name in numbers} | {"seconds": 0.25, "substeps": 8}
  ours = atrest.validate("cube.xml", suites=["settle"], **values).report["options"]
  run(ATREST, "validate", "cube.xml", "--suite=settle", "-o", "out", *arguments(VALIDATE, values))
  assert json.loads(Path("out/report.json").read_text())["options"] == pytest.approx(ours)
  listed = values.keys() & ours.keys()
  assert len(listed) >= 10
  assert {name: ours[name] for name in listed} == pytest.approx(
    {name: values[name] for name in listed}
  )


@pytest.mark.parametrize(
  "name", [n for n, row in VALIDATE.rows.items() if row.type in (INT, NUMBER)]
)
def test_each_range_of_a_validation_is_checked_from_python_and_the_command(name):
  values = {name: int(VALIDATE.rows[name].high) + 1}
  with pytest.raises(atrest.InputError, match=f"option {name} is"):
    atrest.validate("absent.xml", **values)
  message = run(ATREST, "validate", "absent.xml", *arguments(VALIDATE, values), status=2)
  assert f"option {name} is" in message


def test_a_region_arrives_from_python_and_the_command(tower):
  region = [-9, -8, -7.5, 9, 8, 7]
  quick = {"texture": False, "html": False}
  report = atrest.fit(tower, region=tuple(region), **quick).report
  assert report["options"]["region"] == region
  assert report["seconds"]["perceive"] > 0
  run(ATREST, "fit", tower, "-o", "out", "--no-texture", "--region", ",".join(map(str, region)))
  assert json.loads(Path("out/report.json").read_text())["options"]["region"] == region
  assert "-9, -8, -7.5, 9, 8, 7" in Path("out/report.html").read_text()


@pytest.mark.parametrize(
  ("region", "complaint"),
  [
    ([0, 0, 0, 1, 1], "x0,y0,z0,x1,y1,z1"),
    ([0, 0, 0, 1, 1, 1, 1], "x0,y0,z0,x1,y1,z1"),
    ([0, 0, 0, 1, 1, "a"], "x0,y0,z0,x1,y1,z1"),
    ([0, 0, 0, 1, math.nan, 1], "finite"),
    ([0, 2, 0, 1, 1, 1], "from 2 to 1 in y"),
  ],
)
def test_a_bad_region_is_refused(tower, region, complaint):
  with pytest.raises(atrest.InputError, match=complaint):
    atrest.fit(tower, region=region)
  flag = "--region=" + ",".join(map(str, region))
  assert complaint in run(ATREST, "fit", tower, "-o", "out", flag, status=2).lower()
