"""What stock MuJoCo does with a model: its collision hulls, and how far they move."""

import copy

import mujoco
import numpy as np

from surfaces import Array, area_vectors, dot

# Poses and contacts are looked at this often, in simulated seconds.
SAMPLE_SECONDS = 0.05


def collision_geoms(model: mujoco.MjModel, body: int) -> list[int]:
  collides = (model.geom_contype | model.geom_conaffinity) != 0
  return [int(geom) for geom in np.flatnonzero(collides & (model.geom_bodyid == body))]


def geom_hull(model: mujoco.MjModel, data: mujoco.MjData, geom: int) -> Array:
  """The convex hull that MuJoCo collides, as counter-clockwise triangles in the model's world."""
  if model.geom_type[geom] != mujoco.mjtGeom.mjGEOM_MESH:
    raise ValueError(f"geom {model.geom(geom).name!r} is not a mesh, and only meshes are scored")
  mesh = model.geom_dataid[geom]
  # The graph holds two counts, three tables of vertices and edges, and then the hull's faces.
  graph = model.mesh_graph[model.mesh_graphadr[mesh] :]
  vertex_count, face_count = graph[:2]
  faces = graph[2 + 3 * vertex_count + 3 * face_count :][: 3 * face_count].reshape(-1, 3)
  triangles = model.mesh_vert[model.mesh_vertadr[mesh] + faces].astype(np.float64)
  inward = dot(area_vectors(triangles), triangles[:, 0] - triangles.mean(axis=(0, 1))) < 0
  triangles[inward] = triangles[inward, ::-1]
  return np.asarray(triangles @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom])


def start(model: mujoco.MjModel) -> mujoco.MjData:
  data = mujoco.MjData(model)
  mujoco.mj_forward(model, data)
  return data


def body_hulls(model: mujoco.MjModel, data: mujoco.MjData, body: int) -> list[Array]:
  return [geom_hull(model, data, geom) for geom in collision_geoms(model, body)]


def simulate(model: mujoco.MjModel, seconds: float) -> tuple[float, float]:
  """The farthest that any hull vertex gets from its start, and the deepest contact.

  Both are infinite if MuJoCo gives a warning, since it then drops contacts or resets the state.
  """
  data = start(model)
  poses, depth = [], 0.0
  steps = max(1, round(SAMPLE_SECONDS / model.opt.timestep))
  for sample in range(round(seconds / (steps * model.opt.timestep)) + 1):
    if sample:
      mujoco.mj_step(model, data, steps)
      mujoco.mj_kinematics(model, data)
    poses.append(np.dstack([data.xmat.reshape(-1, 3, 3), data.xpos]))
    depth = max(depth, -data.contact.dist.min(initial=0.0))
  if data.warning.number.any():
    return np.inf, np.inf

  # A vertex v of a body moves by (P(t) - P(0)) v, where P is the body's 3 by 4 pose.
  changes, data, drift = np.array(poses) - poses[0], start(model), 0.0
  for body in range(1, model.nbody):
    vertices = np.unique(np.concatenate(body_hulls(model, data, body)).reshape(-1, 3), axis=0)
    own = (vertices - data.xpos[body]) @ data.xmat[body].reshape(3, 3)
    moves = changes[:, body] @ np.column_stack([own, np.ones(len(own))]).T
    drift = max(drift, float(np.linalg.norm(moves, axis=1).max()))
  return drift, float(depth)


def tilted(model: mujoco.MjModel, angle: float) -> list[mujoco.MjModel]:
  """Four copies, with gravity turned either way about x and about y."""
  copies = []
  for axis in ([1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]):
    turn, other = np.zeros(4), copy.copy(model)
    mujoco.mju_axisAngle2Quat(turn, np.array(axis, dtype=np.float64), angle)
    mujoco.mju_rotVecQuat(other.opt.gravity, model.opt.gravity, turn)
    copies.append(other)
  return copies


def with_default_options(model: mujoco.MjModel) -> mujoco.MjModel:
  """A copy as it would run in a host that sets no <option> but gravity."""
  other = copy.copy(model)
  mujoco.mj_defaultOption(other.opt)
  other.opt.gravity = model.opt.gravity
  return other


def artificial_aids(model: mujoco.MjModel, friction: float) -> list[str]:
  """Whatever could hold the bodies still, besides contacts with the given friction."""
  option, collides = model.opt, (model.geom_contype | model.geom_conaffinity) != 0
  free_joints = np.count_nonzero(model.jnt_type == mujoco.mjtJoint.mjJNT_FREE)
  found = {
    "a fixed body": free_joints != model.nbody - 1,
    "a constraint or actuator": model.neq + model.ntendon + model.nu + model.npair > 0,
    "damping": model.dof_damping.any() or option.viscosity > 0 or option.density > 0,
    "joint forces": model.dof_frictionloss.any() or model.jnt_stiffness.any(),
    "weak gravity": np.linalg.norm(option.gravity) < 9.8 or model.body_gravcomp.any(),
    "a changed flag": option.disableflags or option.enableflags,
    "raised friction": model.geom_friction[collides, 0].max() > friction + 1e-6,
  }
  return [name for name, is_present in found.items() if is_present]
