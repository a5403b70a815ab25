// Runs a model in the WebAssembly build of MuJoCo that npm has put under PREFIX. Prints, as JSON,
// the version and how far each body's collision geoms have moved at most, in metres.
//
//   node simulate.mjs PREFIX MODEL.xml PHASES
//
// PHASES is a JSON list of [seconds, controls]. Each phase takes the controls to its values evenly.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const [prefix, file, phases] = process.argv.slice(2);
const locate = createRequire(path.resolve(prefix, "package.json")).resolve;
const { default: start } = await import(locate("@mujoco/mujoco"));
const mujoco = await start();

const vfs = new mujoco.MjVFS();
const folder = path.dirname(file);
for (const name of fs.globSync("**/*.{xml,obj,png}", { cwd: folder }))
  vfs.addBuffer(name, fs.readFileSync(path.join(folder, name)));
const model = mujoco.MjModel.from_xml_path(path.basename(file), vfs);
const data = new mujoco.MjData(model);
if (model.nkey > 0) mujoco.mj_resetDataKeyframe(model, data, 0);
mujoco.mj_forward(model, data);
const before = Array.from(data.geom_xpos);

let expected = 0;
for (const [seconds, controls = []] of JSON.parse(phases)) {
  for (let left = Math.round(seconds / model.opt.timestep); left > 0; left--) {
    controls.forEach((goal, i) => (data.ctrl[i] += (goal - data.ctrl[i]) / left));
    mujoco.mj_step(model, data);
    expected += model.opt.timestep;
  }
}
if (Math.abs(data.time - expected) > 1e-6) throw new Error("the simulation diverged and was reset");

const moved = {};
model.geom_bodyid.forEach((body, geom) => {
  if (!model.geom_contype[geom] || model.body_dofnum[body] !== 6) return;
  const name = mujoco.mj_id2name(model, mujoco.mjtObj.mjOBJ_BODY.value, body);
  const way = [0, 1, 2].map((k) => data.geom_xpos[3 * geom + k] - before[3 * geom + k]);
  moved[name] = Math.max(moved[name] ?? 0, Math.hypot(...way));
});
console.log(JSON.stringify({ version: mujoco.mj_versionString(), moved }));
