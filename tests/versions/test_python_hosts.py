"""The package beside a `mujoco` of another version."""

import pytest

from programs import BUILD, SOURCE, run

SUITES = [
  SOURCE / f"tests/python/test_{name}.py" for name in ("attach", "decoder", "exports", "host")
]


def python_of(version, *arguments, **environment):
  prefix = BUILD / "mujoco" / version
  # MuJoCo 3.2.7 finds its own files through CONDA_PREFIX.
  environment |= {"CONDA_PREFIX": prefix, "PYTHONPATH": BUILD / "python"}
  return run(prefix / "bin/python", *arguments, **environment)


@pytest.mark.parametrize("version", ["3.2.7", "3.5", "3.6"])
def test_the_suites_for_hosts_pass(version):
  assert python_of(version, "-c", "import mujoco; print(mujoco.__version__)").startswith(version)
  assert " passed" in python_of(version, "-m", "pytest", "-q", *SUITES)


def test_importing_is_silent_where_all_works(tmp_path):
  assert python_of("3.5", "-W", "error", "-c", "import atrest", ATREST_CACHE="off") == ""
  assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
  ("version", "environment", "way_out"),
  [("3.2.7", {}, "3.5 or later"), ("3.6", {"CC": "absent"}, "name it in CC")],
)
def test_one_warning_tells_what_cannot_work(tower, tmp_path, version, environment, way_out):
  code = "import atrest, sys; print('nq', atrest.fit(sys.argv[1]).spec.compile().nq)"
  output = python_of(version, "-c", code, tower, **environment)
  (warning,) = [line for line in output.splitlines() if "AtrestWarning:" in line]
  assert all(part in warning for part in ("MuJoCo 3.12", f"MuJoCo {version}", way_out))
  assert "nq 14" in output
  assert not (tmp_path / "MUJOCO_LOG.TXT").exists()
