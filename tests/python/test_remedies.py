"""`validate` names the true cause, and its advice works when it is followed to the letter."""

import html
from pathlib import Path

import mujoco
import pytest

import atrest
from faulty_models import (
  BOWL,
  DRAWINGS,
  FAULTY,
  FLOOR,
  HOLLOWS,
  SOUND,
  cube,
  free,
  mesh,
  model,
  ramp,
)
from programs import python

KEYWORDS = {
  "cone": lambda word: getattr(mujoco.mjtCone, f"mjCONE_{word.upper()}"),
  "solver": lambda word: getattr(mujoco.mjtSolver, f"mjSOL_{word.upper()}"),
  "integrator": lambda word: getattr(mujoco.mjtIntegrator, f"mjINT_{word.upper()}"),
  "type": lambda word: getattr(mujoco.mjtGeom, f"mjGEOM_{word.upper()}"),
}
LISTS = {"inertial": "bodies", "body": "bodies", "equality": "equalities"}
FIELDS = {"solreflimit": "solref_limit", "solimplimit": "solimp_limit"}


# The step suite runs the settle test too, and unlike the settle suite it draws no pictures.
QUICK = {"suites": "drop,slide,step", "seconds": 1}


def validate(xml, options=None):
  Path("model.xml").write_text(xml)
  return atrest.validate("model.xml", **{"seconds": 1} | (options or {}))


def assign(target, field, text):
  old = getattr(target, field)
  if field in KEYWORDS:
    setattr(target, field, KEYWORDS[field](text))
  elif isinstance(old, int | float):
    setattr(target, field, type(old)(text))
  else:
    numbers = [float(word) for word in text.split()]
    setattr(target, field, numbers + list(old)[len(numbers) :])


def follow(edit, spec, options):
  """Makes an edit in the model's source, which MuJoCo then compiles anew."""
  element, attribute, value = edit["element"], edit["attribute"], edit["value"]
  if element == "validate":
    options[attribute] = value if attribute == "keyframe" else int(value)
  elif element == "size":
    spec.memory = int(value.removesuffix("M")) << 20
  elif element == "option":
    assign(spec.option, attribute, value)
  elif element == "flag" and value == "enable":
    spec.option.disableflags &= ~int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{attribute.upper()}"))
  elif element == "flag":
    spec.option.enableflags &= ~int(getattr(mujoco.mjtEnableBit, f"mjENBL_{attribute.upper()}"))
  elif edit["id"] is None:
    assign(spec.add_key(name=edit["name"]), attribute, value)
    options["keyframe"] = edit["name"]
  else:
    target = next(e for e in getattr(spec, LISTS.get(element, element + "s")) if e.id == edit["id"])
    if attribute is None:
      spec.delete(target)
    else:
      assign(target, "ipos" if element == "inertial" else FIELDS.get(attribute, attribute), value)
    if attribute == "quat":
      target.alt.type = mujoco.mjtOrientation.mjORIENTATION_QUAT


@pytest.mark.parametrize("name", FAULTY)
def test_the_cause_is_true_and_the_advice_works(name):
  xml, reasons, *more = FAULTY[name]
  options = QUICK | dict(*more)
  validation = validate(xml, options)
  proof = validation.report["proof"]
  assert validation.report["status"] == "fail"
  assert proof["passes"], validation.summary
  assert len(proof["remedies"]) == len(reasons), validation.summary
  spec = mujoco.MjSpec.from_string(xml)
  spec.compile()
  for remedy, words in zip(proof["remedies"], reasons, strict=True):
    assert words in remedy["reason"]
    assert words in validation.summary, validation.summary
    assert remedy["advice"] in validation.summary
    for edit in remedy["edits"]:
      assert (edit["value"] or "remove") in remedy["advice"]
      follow(edit, spec, options)
  for suite in validation.report["suites"].values():
    assert all(failure["remedy"] is not None for failure in suite["failures"])

  mended = atrest.validate(spec, **options)
  assert mended.report["suites"]["step"]["status"] == "pass", validation.summary + mended.summary
  assert mended.report["status"] != "fail", validation.summary + mended.summary


@pytest.mark.parametrize("name", SOUND)
def test_what_does_not_apply_says_so_and_does_not_fail(name):
  xml, words, *more = SOUND[name]
  validation = validate(xml, QUICK | dict(*more))
  report = validation.report
  assert report["suites"]["step"]["status"] == "pass", validation.summary
  assert report["status"] != "fail"
  assert report["proof"] is None, validation.summary
  drops = report["suites"]["drop"]["cases"]
  notes = report["warnings"] + [case["detail"] for case in drops if case["status"] != "pass"]
  assert words in " ".join(notes) if words else not notes


@pytest.mark.parametrize("name", ["a string", "a marker", "a surface velocity"])
def test_all_suites_pass_with_a_tilt(name):
  assert validate(SOUND[name][0], {"tilt_limit": 0.02}).passed


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_visual_mesh_is_compared_with_what_collides(name):
  xml, words = DRAWINGS[name]
  warnings = validate(xml, {"suites": "drop", "seconds": 0.1}).report["warnings"]
  assert len(warnings) == (words is not None)
  assert not words or words in warnings[0]


@pytest.mark.parametrize("name", HOLLOWS)
def test_a_hull_is_blamed_only_if_the_mesh_itself_is_clear(name):
  xml, hollow = HOLLOWS[name]
  validation = validate(xml, {"suites": "step", "seconds": 0.1})
  assert not validation.passed
  assert (f'the mesh of "{hollow}" is hollow' if hollow else "deep in") in validation.summary
  assert ("is hollow" in validation.summary) == bool(hollow)


def test_the_remedies_are_the_same_for_any_number_of_threads():
  xml = FAULTY["too little friction"][0]
  one, many = (validate(xml, QUICK | {"threads": threads}).report["proof"] for threads in (1, 3))
  assert len(one["trials"]) > 4
  assert one == many


def test_the_page_has_the_remedy_and_keeps_names_as_text():
  validation = validate(model(FLOOR, ramp(15, cube("&lt;b&gt;"))))
  validation.save("out")
  page = Path("out/report.html").read_text()
  assert 'id="remedies"' in page
  assert 'impratio="100" on <option>; on a copy, that cures <b>' in html.unescape(page)
  assert "<b>" not in page


PLUGGED = """
import sys
{first}
assert atrest.validate(sys.argv[1], suites="drop", seconds=1).passed
import mujoco
mujoco.MjModel.from_xml_path(sys.argv[1])
"""


@pytest.mark.parametrize(
  "first",
  [
    "import mujoco, atrest",
    "sys.modules['mujoco'] = None; import atrest; del sys.modules['mujoco']",
  ],
)
def test_plugins_are_shared_with_a_host_that_loads_them_itself(first):
  head = '<extension><plugin plugin="mujoco.pid"/></extension>'
  Path("model.xml").write_text(model(FLOOR, cube(), head=head))
  python(PLUGGED.format(first=first), "model.xml")


def test_a_body_that_is_lowered_onto_a_hull_gets_a_warning():
  ball = free("ball", "0 0 .2", 'size=".02"')
  warnings = validate(model(f"<geom {mesh('bowl')}/>", ball, head=BOWL), QUICK).report["warnings"]
  assert any("with the remedies, ball" in line and "convex hull" in line for line in warnings)
