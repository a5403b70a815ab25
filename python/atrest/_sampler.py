"""Settled starting states near the observed one, in the user's MuJoCo.

A draw moves each pile of touching objects as a whole, and each object a little within its pile. It
then settles, and is run again from standstill as a user would run it. The moves of the objects that
overlap, fall or creep are shortened, until all pass.
"""

import math
import numbers
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import AtrestError, AtrestWarning, InputError
from ._fit import Result
from ._library import PathLike
from ._mujoco import copy_spec, need_mujoco
from ._variant import Variant

if TYPE_CHECKING:
  import mujoco

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# As in `atrest validate`: no point of a body at rest moves farther than this, in metres.
_DRIFT_LIMIT = 1e-3
# Contacts may be this much deeper than the observed state's, in metres: the height of a foot.
_EXTRA_DEPTH = 3e-4
# A move may press objects this far into each other, in metres, since settling parts them again.
_PRESSED = 1e-3
# The seconds that a state should rest for. `fit` shows the last under MuJoCo's default options.
_HORIZONS = (60.0, 10.0, 1.0)
_CREEP_ADVICE = (
  'Against creep, give the model <option cone="elliptic" impratio="10"/>, or an impratio of 100 '
  "with soft contacts"
)
# A settled body lies within this multiple of `shift` and `turn`, and the drift limit, of its place.
_NEAR = 1.5
# The share of a move that an object makes on its own, and not with its pile.
_OWN_SHARE = 0.3
# A move that fails is cut to these shares in turn.
_SHARES = np.array([1, 0.4, 0.15, 0])
# A state is given up after this many draws, in each of which a move tries this many ways at each
# of those shares.
_DRAWS, _WAYS = 3, 4
# A move is tested for overlaps at this many places, so that it cannot jump a thin wall.
_PATH_POINTS = 4
# Seconds: between two looks at a run, of the first stretch of a run, and of the longest run.
_INTERVAL, _FIRST_RUN, _LONGEST_RUN = 0.02, 0.5, 2.0
# A run ends early if every forecast is below this share of the drift limit.
_SURE_SHARE = 0.25
# A scene has settled once no point moves faster than this, in m/s.
_SETTLED_SPEED = 1e-4


@dataclass(frozen=True, eq=False)
class State:
  """A state at rest. All velocities are 0."""

  index: int
  qpos: Floats
  """Of the whole model. A host's joints are as in its keyframe."""
  shifts: dict[str, float]
  """How far each object's centre of mass lies from where it was observed, by its body's name."""


@dataclass
class _Move:
  """A level shift, and a turn about the vertical, for each object."""

  shift: Floats
  angle: Floats


def _compile(mujoco: Any, scene: Any) -> Any:
  if isinstance(scene, Result | Variant):
    scene = scene.spec
  if isinstance(scene, mujoco.MjModel):
    return scene
  try:
    if isinstance(scene, mujoco.MjSpec):
      return copy_spec(scene).compile()
    if isinstance(scene, str | os.PathLike):
      return mujoco.MjModel.from_xml_path(os.fspath(scene))
  except ValueError as error:
    raise InputError(f"MuJoCo cannot load {scene}: {error}") from None
  raise TypeError(f"scene is a {type(scene).__name__}; give a result, a model or a path")


def _whole(name: str, value: int) -> int:
  if not isinstance(value, numbers.Integral) or value < 0:
    raise InputError(f"{name} is {value!r}; give a whole number from 0")
  return int(value)


class Sampler:
  """Seeded states at rest near the observed one, for resets.

  `scene` is a result, a variant, the path of a model, an MjSpec or an MjModel. The objects are its
  free bodies whose names start with `prefix`, and all else stays as in `keyframe`. Each object is
  shifted by up to `shift` metres and turned about the vertical by up to `turn` radians, or less
  where it would overlap or fall. A state is forecast to stay within 1 mm for `horizon` seconds.
  By default that is 60, or with a warning 10 or 1 if the observed state rests no longer.
  """

  def __init__(
    self,
    scene: "Result | Variant | mujoco.MjSpec | mujoco.MjModel | PathLike",
    *,
    seed: int = 0,
    shift: float = 0.005,
    turn: float = math.radians(3),
    prefix: str = "",
    keyframe: str | None = None,
    horizon: float | None = None,
  ) -> None:
    for name, value in (("shift", shift), ("turn", turn), ("horizon", horizon or 0)):
      if not 0 <= value < math.inf:
        raise InputError(f"{name} is {value!r}; give a finite number from 0")
    if shift == turn == 0:
      raise InputError("shift and turn are both 0, so no state can differ; raise one")
    self._mujoco = mj = need_mujoco("Sampler")
    self.model: mujoco.MjModel = _compile(mj, scene)
    """The model that the states are for."""
    self._seed, self._next = _whole("seed", seed), count()
    self._shift, self._turn = shift, turn
    self._key = mj.mj_name2id(self.model, mj.mjtObj.mjOBJ_KEY, keyframe) if keyframe else -1
    if keyframe and self._key < 0:
      raise InputError(f"the model has no keyframe {keyframe!r}")
    if not self.model.opt.gravity.any():
      raise InputError("the model has no gravity, so nothing in it can settle")
    self._up = -self.model.opt.gravity / np.linalg.norm(self.model.opt.gravity)
    self._find_objects(prefix)
    self._read_start()
    self.horizon = _HORIZONS[0] if horizon is None else horizon
    """The seconds for which each state is forecast to stay within 1 mm."""
    self._test_observed(_HORIZONS if horizon is None else (horizon,))

  def _find_objects(self, prefix: str) -> None:
    model = self.model
    free = np.flatnonzero(model.jnt_type == self._mujoco.mjtJoint.mjJNT_FREE)
    joints = [j for j in free if model.body(model.jnt_bodyid[j]).name.startswith(prefix)]
    if not joints:
      raise InputError(
        "the model has no free body" + (f" whose name starts with {prefix!r}" if prefix else "")
      )
    self._bodies = model.jnt_bodyid[joints]
    self._names = [model.body(body).name or f"body {body}" for body in self._bodies]
    self._qpos = model.jnt_qposadr[joints][:, None] + np.arange(7)
    # Each geom's object, or -1.
    slots = np.full(model.nbody, -1)
    slots[self._bodies] = np.arange(len(joints))
    self._owners = slots[model.body_rootid[model.geom_bodyid]]
    self._host_dofs = np.flatnonzero(slots[model.body_rootid[model.dof_bodyid]] < 0)
    host_joints = np.flatnonzero(slots[model.body_rootid[model.jnt_bodyid]] < 0)
    joint_of_qpos = np.searchsorted(model.jnt_qposadr, np.arange(model.nq), side="right") - 1
    self._host_qpos = np.flatnonzero(np.isin(joint_of_qpos, host_joints))

  def _read_start(self) -> None:
    data = self._mujoco.MjData(self.model)
    self._load(data, None)
    self._start: Floats = data.qpos.copy()
    self._observed = self._poses(data)
    self._first_depths = self._depths(data)
    centers, owned = self._observed[0], np.flatnonzero(self._owners >= 0)
    reaches = np.linalg.norm(data.geom_xpos[owned] - centers[self._owners[owned]], axis=1)
    self._radii: Floats = np.full(len(centers), _DRIFT_LIMIT)
    np.maximum.at(self._radii, self._owners[owned], reaches + self.model.geom_rbound[owned])
    self._piles = np.arange(len(centers))
    for first, second in self._owners[data.contact.geom]:
      if first >= 0 and second >= 0:
        self._piles[self._piles == self._piles[first]] = self._piles[second]

  def _test_observed(self, horizons: tuple[float, ...]) -> None:
    """Takes the first horizon for which the observed state itself rests."""
    data, first_fault = self._mujoco.MjData(self.model), ""
    for horizon in horizons:
      self.horizon = horizon
      _, failed, fault = self._settle_and_test(data, self._start)
      if not failed.any():
        break
      first_fault = first_fault or fault
    else:
      raise AtrestError(
        f"the observed state does not rest in this model, so none near it can: {fault}; check it "
        f"with atrest.validate. {_CREEP_ADVICE}"
      )
    if first_fault:
      message = f"in the observed state {first_fault}, so states are tested for {horizon:g} s only"
      warnings.warn(f"{message}. {_CREEP_ADVICE}", AtrestWarning, stacklevel=3)

  def sample(self, index: int | None = None) -> State:
    """The state with this number, which depends on no other; by default the next one.

    It raises AtrestError if it finds none.
    """
    index = next(self._next) if index is None else _whole("index", index)
    random = np.random.default_rng([self._seed, index])
    data = self._mujoco.MjData(self.model)
    for _ in range(_DRAWS):
      qpos, fault = self._try_draw(data, random)
      if qpos is not None:
        self._load(data, qpos)
        shifts = np.linalg.norm(self._poses(data)[0] - self._observed[0], axis=1)
        return State(index, qpos, dict(zip(self._names, shifts.tolist(), strict=True)))
    raise AtrestError(f"no state at rest was found but the observed one: {fault}; lower `shift`")

  def reset(self, data: "mujoco.MjData", index: int | None = None) -> State:
    """Resets the model's `data`, to the keyframe if there is one, and puts it in a sample."""
    if data.qpos.shape != self._start.shape or len(data.xpos) != self.model.nbody:
      raise InputError("data is of another model; make it with mujoco.MjData(sampler.model)")
    state = self.sample(index)
    self._load(data, state.qpos)
    return state

  def __iter__(self) -> Iterator[State]:
    """The states from number 0 on, without end."""
    return map(self.sample, count())

  # ---- Drawing

  def _draw_move(self, random: np.random.Generator, groups: NDArray[Any]) -> _Move:
    """Moves each group rigidly, so that no centre in it goes much farther than `shift`."""
    centers = self._observed[0]
    move = _Move(np.zeros_like(centers), np.zeros(len(centers)))
    for group in np.unique(groups):
      members = groups == group
      way = np.cross(self._up, random.normal(size=3))
      way *= self._shift * math.sqrt(random.uniform()) / np.linalg.norm(way)
      arms = np.cross(self._up, centers[members] - centers[members].mean(axis=0))
      longest = np.linalg.norm(arms, axis=1).max()
      most = min(self._turn, self._shift / longest) if longest > 0 else self._turn
      angle = random.uniform(-most, most)
      shifts = way + angle * arms
      farthest = np.linalg.norm(shifts, axis=1).max()
      share = self._shift / farthest if farthest > self._shift else 1
      move.shift[members], move.angle[members] = share * shifts, share * angle
    return move

  def _draw_free_move(
    self, data: Any, random: np.random.Generator, groups: NDArray[Any], share: float
  ) -> _Move:
    """A share of such a move. A group that runs into something tries other ways, then less."""
    move = _Move(np.zeros((len(groups), 3)), np.zeros(len(groups)))
    blocked = np.ones(len(groups), bool)
    for length in share * np.repeat(_SHARES, _WAYS):
      other = self._draw_move(random, groups)
      move.shift[blocked] = length * other.shift[blocked]
      move.angle[blocked] = length * other.angle[blocked]
      blocked = np.isin(groups, groups[self._overlaps_on_the_way(data, move)])
      if not blocked.any():
        break
    return move

  def _moved(self, move: _Move, share: float) -> Floats:
    mj, qpos = self._mujoco, self._start.copy()
    turn, arm, quat = np.zeros(4), np.zeros(3), np.zeros(4)
    for slot, center in enumerate(self._observed[0]):
      pose = qpos[self._qpos[slot]]
      mj.mju_axisAngle2Quat(turn, self._up, share * move.angle[slot])
      mj.mju_rotVecQuat(arm, pose[:3] - center, turn)
      mj.mju_mulQuat(quat, turn, pose[3:])
      qpos[self._qpos[slot]] = [*(center + arm + share * move.shift[slot]), *quat]
    return qpos

  def _try_draw(self, data: Any, random: np.random.Generator) -> tuple[Floats | None, str]:
    """A state from one draw, or else why its last moves failed."""
    slots = np.arange(len(self._piles))
    pile = self._draw_free_move(data, random, self._piles, 1 - _OWN_SHARE)
    own = self._draw_free_move(data, random, slots, _OWN_SHARE)
    pile_steps, own_steps = np.zeros_like(slots), np.zeros_like(slots)
    last, fault = len(_SHARES) - 1, "every move runs into something"
    while (pile_steps < last).any() or (own_steps < last).any():
      with_pile, alone = _SHARES[pile_steps], _SHARES[own_steps]
      move = _Move(
        with_pile[:, None] * pile.shift + alone[:, None] * own.shift,
        with_pile * pile.angle + alone * own.angle,
      )
      if not (move.shift.any() or move.angle.any()):
        break
      failed = self._overlaps_on_the_way(data, move)
      if failed.any():
        fault = self._describe(failed, "overlaps when it is moved")
      else:
        qpos, failed, fault = self._settle_and_test(data, self._moved(move, 1))
        if not failed.any():
          return qpos, ""
      # First the object's own move is cut, then its neighbours', its pile's, and last all others.
      in_pile = np.isin(self._piles, self._piles[failed])
      spent = np.isin(self._piles, self._piles[failed & (own_steps == last)])
      rigid = spent & ~np.isin(self._piles, self._piles[own_steps < last])
      if (own_steps[in_pile] == last).all() and (pile_steps[in_pile] == last).all():
        failed = rigid = np.ones_like(failed)
      own_steps = np.minimum(own_steps + (spent | failed), last)
      pile_steps = np.minimum(pile_steps + rigid, last)
    return None, fault

  # ---- Testing

  def _load(self, data: Any, qpos: Floats | None) -> None:
    if self._key < 0:
      self._mujoco.mj_resetData(self.model, data)
    else:
      self._mujoco.mj_resetDataKeyframe(self.model, data, self._key)
    data.qvel[:] = 0
    if qpos is not None:
      data.qpos[:] = qpos
    self._mujoco.mj_forward(self.model, data)

  def _poses(self, data: Any) -> tuple[Floats, Floats]:
    return data.xipos[self._bodies], data.xquat[self._bodies]

  def _depths(self, data: Any) -> Floats:
    """Each object's deepest contact."""
    depths = np.zeros(len(self._bodies) + 1)  # the last is for what is no object
    np.maximum.at(depths, self._owners[data.contact.geom], -data.contact.dist[:, None])
    return depths[:-1]

  def _distances(self, data: Any, poses: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """How far each object's centre is from `poses`, and by what angle it is turned."""
    centers, quats = self._poses(data)
    chords = np.minimum(*(np.linalg.norm(quats + s * poses[1], axis=1) for s in (1, -1)))
    return np.linalg.norm(centers - poses[0], axis=1), 4 * np.arcsin(chords / 2)

  def _drifts(self, data: Any, poses: tuple[Floats, Floats]) -> Floats:
    """At least as far as any point of each object is from its place in `poses`."""
    shifts, angles = self._distances(data, poses)
    return shifts + angles * self._radii

  def _describe(self, failed: Flags, fault: str) -> str:
    return f'"{self._names[int(failed.argmax())]}" {fault}'

  def _overlaps_on_the_way(self, data: Any, move: _Move) -> Flags:
    overlaps = np.zeros(len(self._bodies), bool)
    for share in np.linspace(0, 1, _PATH_POINTS + 1)[1:]:
      data.qpos[:] = self._moved(move, share)
      self._mujoco.mj_fwdPosition(self.model, data)
      overlaps |= self._depths(data) > self._first_depths + _PRESSED
    return overlaps

  def _advance(self, data: Any) -> float:
    """Runs on for one interval, and returns its length. A host is put back after it."""
    steps = max(1, round(_INTERVAL / self.model.opt.timestep))
    self._mujoco.mj_step(self.model, data, steps)
    data.qpos[self._host_qpos], data.qvel[self._host_dofs] = self._start[self._host_qpos], 0
    self._mujoco.mj_kinematics(self.model, data)
    return float(steps * self.model.opt.timestep)

  def _has_left(self, data: Any) -> Flags:
    shifts, angles = self._distances(data, self._observed)
    return (shifts > _NEAR * self._shift + _DRIFT_LIMIT) | (
      angles > _NEAR * self._turn + _DRIFT_LIMIT / self._radii
    )

  def _settle(self, data: Any) -> Flags:
    """Runs until all is still, or an object has left its place. Returns those that have."""
    seconds = 0.0
    while True:
      before, interval = self._poses(data), self._advance(data)
      seconds += interval
      is_still = self._drifts(data, before).max() < _SETTLED_SPEED * interval
      if (left := self._has_left(data)).any() or is_still or seconds >= _LONGEST_RUN:
        return left

  def _restless(self, data: Any) -> Flags:
    """The objects that move, or that would by the horizon at their speed in a run's second half.

    The run is doubled while that forecast is in doubt: what settles slows down, and what rolls
    gains speed.
    """
    start, seconds, end = self._poses(data), 0.0, _FIRST_RUN / 2
    drifts = np.zeros(len(self._bodies))
    while True:
      halfway, since = self._poses(data), seconds
      while seconds < end:
        seconds += self._advance(data)
        drifts = np.maximum(drifts, self._drifts(data, start))
        if (moved := drifts > _DRIFT_LIMIT).any():
          return moved
      speeds = self._drifts(data, halfway) / (seconds - since)
      forecasts: Floats = drifts + speeds * max(0, self.horizon - seconds)
      if seconds >= _LONGEST_RUN or (since > 0 and forecasts.max() < _SURE_SHARE * _DRIFT_LIMIT):
        return forecasts > _DRIFT_LIMIT
      end = 2 * seconds

  def _settle_and_test(self, data: Any, qpos: Floats) -> tuple[Floats, Flags, str]:
    """The state that `qpos` settles in, the objects that fail in it, and how the first does."""
    self._load(data, qpos)
    failed, fault = self._settle(data), "leaves its place"
    settled, diverged = data.qpos.copy(), data.warning.number.any()
    if not failed.any():
      self._load(data, settled)
      failed = self._depths(data) > self._first_depths + _EXTRA_DEPTH
      fault = "sinks into what it touches"
    if not failed.any():
      failed, fault = self._restless(data), f"does not stay within 1 mm for {self.horizon:g} s"
    # After a breakdown MuJoCo starts again from the initial state, which would pass for rest.
    if diverged or data.warning.number.any():
      return settled, np.ones_like(failed), "the simulation breaks down"
    return settled, failed, self._describe(failed, fault)
