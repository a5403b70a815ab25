"""Small models with the faults that people meet in MuJoCo, and sound ones that look faulty."""

import math

FLOOR = '<geom name="floor" type="plane" size="1 1 .1"/>'
TABLE = '<geom name="table" type="box" size=".5 .5 .02" pos="0 0 -.02"/>'
HOOK = '<site name="hook" pos="0 0 .5"/>'
HIDDEN = 'group="3"'
DRAWN = 'contype="0" conaffinity="0" group="2"'


def model(*world, head=""):
  return f"<mujoco>{head}<worldbody>{''.join(world)}</worldbody></mujoco>"


def option(attributes="", flag=""):
  return f"<option {attributes}><flag {flag}/></option>"


def free(name, pos, *geoms, body="", inside="<freejoint/>"):
  shapes = "".join(f"<geom {geom}/>" for geom in geoms)
  return f'<body name="{name}" pos="{pos}" {body}>{inside}{shapes}</body>'


def cube(name="box", pos="0 0 .025", geom="", **more):
  """5 cm wide."""
  return free(name, pos, f'type="box" size=".025 .025 .025" {geom}', **more)


def ramp(degrees, *load, geom=""):
  slab = f'<geom name="ramp" type="box" size=".5 .5 .02" pos="0 0 -.02" {geom}/>'
  return f'<frame pos="0 0 1" euler="0 {degrees} 0">{slab}{"".join(load)}</frame>'


def lathe(name, sides, *profile, turn=0.0):
  """The mesh that a closed profile of (radius, height) sweeps about z."""
  count = len(profile)
  angles = [2 * math.pi * (s + turn) / sides for s in range(sides)]
  points = [(r * math.cos(a), r * math.sin(a), z) for a in angles for r, z in profile]
  faces = []
  for s in range(sides):
    for p in range(count):
      a, b = (s * count + k % count for k in (p, p + 1))
      c, d = ((s + 1) % sides * count + k % count for k in (p, p + 1))
      faces += [a, c, b] * (profile[p][0] > 0) + [b, c, d] * (profile[(p + 1) % count][0] > 0)
  vertex = " ".join(f"{x:.7f}" for point in points for x in point)
  return (
    f'<asset><mesh name="{name}" vertex="{vertex}" face="{" ".join(map(str, faces))}"/></asset>'
  )


def prism(name, sides, radius, half_height):
  """A corner lies on each diagonal if there are four sides."""
  profile = [(0, -half_height), (radius, -half_height), (radius, half_height), (0, half_height)]
  return lathe(name, sides, *profile, turn=0.5)


def block(name, x, y, z):
  corners = [f"{a} {b} {c}" for a in (-x, x) for b in (-y, y) for c in (-z, z)]
  return f'<asset><mesh name="{name}" vertex="{" ".join(corners)}"/></asset>'


def mesh(name, more=""):
  return f'type="mesh" mesh="{name}" {more}'


def tendon(attributes):
  sites = '<site site="hook"/><site site="top"/>'
  return f'<tendon><spatial name="cord" {attributes}>{sites}</spatial></tendon>'


def lamp(pos="0 0 .28", geom=""):
  return free(
    "lamp", pos, f'size=".02" {geom}', inside='<freejoint/><site name="top" pos="0 0 .02"/>'
  )


def belt(geom="", joint="", body=""):
  slab = f'<geom type="box" size="2 .2 .02" {geom}/>'
  return f'<body name="belt" pos="0 0 .48" {body}>{joint}{slab}</body>'


def key(attributes):
  return f'<keyframe><key name="go" {attributes}/></keyframe>'


BOWL = lathe("bowl", 16, (0, 0), (0.04, 0), (0.08, 0.06), (0.076, 0.06), (0.038, 0.004), (0, 0.004))
RING = lathe("ring", 16, (0.02, 0), (0.04, 0), (0.04, 0.01), (0.02, 0.01))
TIN = prism("tin", 24, 0.03, 0.04)
SLIDER = '<joint name="j" type="slide" axis="1 0 0"/>'
RUNNING = 'surfacevel=".2 0 0 0 0 0"'
SERVO = '<actuator><velocity joint="j" kv="100"/></actuator>'
ROLLERS = "".join(
  f'<body pos="{x} 0 .49"><joint name="r{i}" axis="0 1 0" armature=".01"/>'
  '<geom type="cylinder" size=".01 .1" euler="90 0 0"/></body>'
  for i, x in enumerate((-0.021, 0, 0.021))
)
GEARED = (
  '<equality><joint joint1="r1" joint2="r0"/><joint joint1="r2" joint2="r0"/></equality>'
  '<actuator><velocity joint="r0" kv="1" ctrlrange="5 6"/></actuator>'
)
ARM = (
  '<body name="arm" pos="-.2 0 .15"><joint name="j" axis="0 1 0" damping=".05"/>'
  '<geom type="capsule" size=".01" fromto="0 0 0 .25 0 0"/></body>'
)
RIDER = cube(pos="0 0 .525")
GO = {"keyframe": "go"}

# Each has a model, words of the reason for each remedy, and options of validate.
FAULTY = {
  "creep on a ramp": (model(ramp(15, cube())), ["creep inside the friction cone"]),
  "creep under tilted gravity": (
    model(FLOOR, cube(), head=option('gravity="3 2 -9"')),
    ["creep inside the friction cone"],
  ),
  "creep with an elliptic cone": (
    model(ramp(25, cube()), head=option('cone="elliptic"')),
    ["creep inside the friction cone"],
  ),
  "creep of a mesh on a tilted plane": (
    model(FLOOR, free("tin", "0 0 .04", mesh("tin")), head=TIN + option('gravity="2 0 -9.6"')),
    ["creep"],
  ),
  "too little friction": (
    model(ramp(20, cube(geom='friction=".2"'), geom='friction=".1"')),
    ["friction 0.2 does not hold it"],
  ),
  "a slippery support with priority": (
    model(ramp(20, cube(), geom='friction=".1" priority="1"')),
    ["friction 0.1 does not hold it"],
  ),
  "a slippery pair": (
    model(
      ramp(20, cube(geom='name="g"')),
      head='<contact><pair geom1="g" geom2="ramp" friction=".1 .1"/></contact>',
    ),
    ["friction 0.1 does not hold it"],
  ),
  "no friction": (model(ramp(5, cube(geom='condim="1"'), geom='condim="1"')), ["condim 1"]),
  "an override": (
    model(FLOOR, cube(), head=option('o_solref=".2 1"', 'override="enable"')),
    ["override"],
  ),
  "a ball on a slight slope": (
    model(ramp(0.3, free("ball", "0 0 .03", 'size=".03"'))),
    ["rolling friction"],
  ),
  "a mesh cube on a plane": (
    model(FLOOR, free("cube", "0 0 .5", mesh("cube")), head=block("cube", 0.5, 0.5, 0.5)),
    ["too few contacts"],
  ),
  "friction 1000": (
    model(
      TABLE,
      free("tin", "0 0 .04", mesh("tin", 'friction="1000 1000 1000" solref=".001 1"')),
      head=TIN,
    ),
    ["friction 1000 makes its contacts give way"],
  ),
  "a floor with friction 8": (
    model(FLOOR.replace("/>", ' friction="8"/>'), cube()),
    ["friction 8 makes its contacts give way"],
  ),
  "soft contacts": (model(FLOOR, cube(geom='solref=".2 1"')), ["too soft"]),
  "a heavy body on a light one": (
    model(FLOOR, cube(geom='mass=".01"'), cube("weight", "0 0 .075", 'mass="10"')),
    ["too soft"],
  ),
  "an undamped contact": (
    model(FLOOR, free("ball", "0 0 .0504", 'size=".05" priority="1" solref="-200000 0"')),
    ["too little damped"],
    {"seconds": 2},
  ),
  "a contact that explodes": (
    model(FLOOR, free("ball", "0 0 .0499", 'size=".05" priority="1" solref="-1e16 0"')),
    ["too stiff"],
  ),
  "refsafe off": (
    model(FLOOR, cube(geom='priority="1" solref=".0005 1"'), head=option(flag='refsafe="disable"')),
    ["refsafe"],
  ),
  "a long step": (model(FLOOR, cube(), head=option('timestep=".03"')), ["step is too long"]),
  "too few substeps": (model(FLOOR, cube()), ["step is too long"], {"dt": 0.04, "substeps": 1}),
  "one iteration": (
    model(
      FLOOR,
      *(cube(f"b{i}", f"{i * 0.004} 0 {0.025 + 0.05 * i}", 'solref=".005 1"') for i in range(4)),
      head=option('solver="CG" iterations="1"'),
    ),
    ["solver"],
  ),
  "multiccd off": (
    model(TABLE, free("tin", "0 0 .04", mesh("tin")), head=TIN + option(flag='multiccd="disable"')),
    ["multiccd"],
  ),
  "a margin": (model(FLOOR, cube(geom='margin=".005"')), ["margin"]),
  "a stiff servo": (
    model(
      FLOOR,
      cube(pos="1 0 .025"),
      ARM,
      head='<actuator><position joint="j" kp="100" kv="50"/></actuator>',
    ),
    ["explicit integrator"],
  ),
  "a damped free joint": (
    model(FLOOR, cube(inside='<joint type="free" damping="100"/>')),
    ["damping of its free joint"],
  ),
  "a box in a thin shelf": (
    model(FLOOR, '<geom type="box" size=".2 .2 .005" pos="0 0 .5"/>', cube(pos="0 0 .498")),
    ["too deep"],
  ),
  "a start in the air": (model(TABLE, cube(pos="0 0 .2")), ["above its support"]),
  "a stack in the air": (
    model(TABLE, cube(pos="0 0 .03"), cube("top", "0 0 .085")),
    ["above its support"],
  ),
  "a stack in the floor": (
    model(FLOOR, cube(pos="0 0 0"), cube("top", "0 0 .05")),
    ["too deep"],
  ),
  "neighbours that overlap": (model(FLOOR, cube(), cube("other", ".045 0 .025")), ["too deep"]),
  "a start in the air over a ramp": (
    model(ramp(0), cube(pos="0 0 1.04"), head=option('gravity="2 0 -9.6"')),
    ["above its support", "creep"],
  ),
  "masks that do not meet": (
    model(TABLE, cube(geom='contype="2" conaffinity="2"')),
    ["contype"],
  ),
  "a table that is only drawn": (
    model(FLOOR, belt(DRAWN), RIDER),
    ["contype"],
  ),
  "an exclude": (
    model(FLOOR, belt(), RIDER, head='<contact><exclude body1="belt" body2="box"/></contact>'),
    ["exclude"],
  ),
  "contacts off": (model(FLOOR, cube(), head=option(flag='contact="disable"')), ["flag"]),
  "a start with a speed": (model(FLOOR, cube(), head=key('qvel="1 0 0 0 0 0"')), ["qvel"], GO),
  "an arm that droops": (
    model(
      FLOOR,
      cube(),
      ARM,
      head='<actuator><position joint="j" kp=".1"/></actuator>' + key('ctrl="-3"'),
    ),
    ["keyframe"],
  ),
  "a centre of mass far off": (
    model(
      FLOOR,
      cube(inside='<freejoint/><inertial pos=".2 0 0" mass=".1" diaginertia="4e-5 4e-5 4e-5"/>'),
    ),
    ["centre of mass"],
  ),
  "a post on its edge": (
    model(
      FLOOR,
      free("post", "0 0 0", 'type="box" size=".02 .05 .1" pos="-.02 0 .1"', body='euler="0 20 0"'),
    ),
    ["not in balance"],
  ),
  "a box over the edge": (
    model(FLOOR, belt(), cube(pos="0 .21 .525")),
    ["does not reach under its centre of mass"],
  ),
  "friction 8 on a ramp": (model(ramp(15, cube(geom='friction="8"'))), ["friction 8", "creep"]),
  "a tall stack": (
    model(FLOOR, *(cube(f"b{i}", f"0 0 {0.025 + 0.05 * i}") for i in range(5))),
    ["too soft"],
  ),
  "too little memory": (
    model(FLOOR, *(cube(f"b{i}", f"{i} 0 .0249") for i in range(10)), head='<size memory="30K"/>'),
    ["memory"],
    {"suites": "step", "seconds": 0.1},
  ),
  "a bead on a sheet": (
    model(
      '<geom name="sheet" type="box" size="1 1 .001"/>', free("bead", "0 0 .002", 'size=".001"')
    ),
    ["contacts"],
  ),
  "ice": (
    model(FLOOR, cube(geom='priority="1" friction=".02" solimp=".99 .99"')),
    ["friction 0.02 needs more time"],
  ),
  "a spring that sags": (
    model(FLOOR, HOOK, lamp(), head=tendon('stiffness="20"')),
    ["not in balance"],
  ),
  "a string that is askew": (
    model(FLOOR, HOOK, lamp(".12 0 .32"), head=tendon('range="0 .2"')),
    ["not in balance"],
  ),
  "a soft weld": (
    model(FLOOR, lamp(), head='<equality><weld body1="lamp" solref=".1 1"/></equality>'),
    ["constraint that holds it is too soft"],
  ),
  "a float over a conveyor": (
    model(FLOOR, belt(RUNNING), cube(pos="0 0 .54")),
    ["above its support"],
  ),
  "an overlap on a driven belt": (
    model(FLOOR, belt(joint=SLIDER), cube(pos="0 0 .52"), head=SERVO + key('ctrl=".2"')),
    ["too deep"],
    GO,
  ),
  "a fault beside a marker and a lamp": (
    model(
      FLOOR,
      HOOK,
      lamp(),
      free("mark", "1 0 1", f'size=".01" {DRAWN}'),
      cube(pos=".3 0 .04"),
      head=tendon('range="0 .2"'),
    ),
    ["above its support"],
  ),
  "three faults": (
    model(
      FLOOR,
      cube("high", "1 0 .05"),
      cube("rough", "2 0 .025", 'friction="50"'),
      ramp(15, cube()),
    ),
    ["above its support", "friction 50", "creep"],
  ),
}

# Each has a model, words of a warning or of why a drop does not apply, and options of validate.
SOUND = {
  "a string": (model(FLOOR, HOOK, lamp(), head=tendon('range="0 .2"')), 'the tendon "cord"'),
  "a spring": (
    model(FLOOR, HOOK, lamp(geom='mass=".1"'), head=tendon('stiffness="9.81" springlength=".1"')),
    "tendon",
  ),
  "a tendon of fixed length": (
    model(FLOOR, HOOK, lamp(), head=tendon("") + '<equality><tendon tendon1="cord"/></equality>'),
    "equality",
  ),
  "a winch": (
    model(
      FLOOR,
      HOOK,
      lamp(geom='mass="1"'),
      head=tendon("") + '<actuator><motor tendon="cord"/></actuator>' + key('ctrl="-9.81"'),
    ),
    "actuator",
    GO,
  ),
  "a tether": (model(FLOOR, HOOK, lamp("0 0 .02"), head=tendon('range="0 .47"')), None),
  "a ball joint": (
    model(FLOOR, lamp(), head='<equality><connect body1="lamp" anchor="0 0 .1"/></equality>'),
    "equality",
  ),
  "a weld to a mocap body": (
    model(
      FLOOR,
      lamp(),
      '<body name="hand" mocap="true"/>',
      head='<equality><weld body1="lamp" body2="hand"/></equality>',
    ),
    "equality",
  ),
  "a joint with a spring": (
    model(
      FLOOR,
      cube(pos="0 0 1", inside='<joint type="free" stiffness="5000" damping="5" armature=".1"/>'),
    ),
    "spring",
  ),
  "gravity compensation": (model(FLOOR, cube(pos="0 0 1", body='gravcomp="1"')), "compensation"),
  "gravity compensation on the floor": (model(FLOOR, cube(body='gravcomp="1"')), None),
  "a drone": (
    model(
      FLOOR,
      cube(pos="0 0 1", geom='mass="1"', inside='<freejoint/><site name="s"/>'),
      head='<actuator><motor site="s" gear="0 0 1 0 0 0"/></actuator>' + key('ctrl="9.81"'),
    ),
    "actuator",
    GO,
  ),
  "a magnet under a shelf": (
    model(FLOOR, belt(), cube(pos="0 0 .4351", geom='adhesion="5" gap=".002"')),
    "adhesion",
  ),
  "a surface velocity": (model(FLOOR, belt(RUNNING), RIDER), '"belt" is stopped'),
  "a load at the belt's speed": (
    model(
      FLOOR,
      belt(RUNNING),
      RIDER,
      cube("top", "0 0 .575"),
      head=key(f'qvel="{".2 0 0 0 0 0 " * 2}"'),
    ),
    '"belt" is stopped',
    GO,
  ),
  "a carousel": (model(FLOOR, belt('surfacevel="0 0 0 0 0 1"'), RIDER), '"belt" is stopped'),
  "a driven belt": (
    model(FLOOR, belt(joint=SLIDER), RIDER, head=SERVO + key('ctrl=".2"')),
    '"belt" is stopped',
    GO,
  ),
  "a belt that coasts": (
    model(FLOOR, belt(joint=SLIDER), RIDER, head=key('qvel=".2 0 0 0 0 0 0"')),
    '"belt" is stopped',
    GO,
  ),
  "a turntable": (
    model(
      FLOOR,
      belt(joint='<joint name="j"/>'),
      cube(pos=".1 0 .525"),
      head='<actuator><intvelocity joint="j" kp="100" actrange="-99 99"/></actuator>'
      + key('ctrl="1"'),
    ),
    '"belt" is stopped',
    GO,
  ),
  "geared rollers": (model(FLOOR, ROLLERS, RIDER, head=GEARED), "are stopped"),
  "a mocap belt": (model(FLOOR, belt(body='mocap="true"'), RIDER), None),
  "a free belt on a mocap body": (
    model(
      FLOOR,
      belt(joint="<freejoint/>"),
      '<body name="drive" mocap="true"/>',
      RIDER,
      head='<equality><weld body1="belt" body2="drive"/></equality>',
    ),
    "equality",
  ),
  "a marker": (model(FLOOR, free("mark", "0 0 1", f'size=".01" {DRAWN}'), cube()), "marker"),
  "a marker with only a site": (
    model(
      FLOOR,
      cube(),
      free(
        "mark",
        "0 0 1",
        inside='<freejoint/><inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/><site/>',
      ),
    ),
    "marker",
  ),
  "a goal with masks of its own": (
    model(TABLE, '<geom type="box" size=".1 .1 .0005" contype="2" conaffinity="2"/>', cube()),
    None,
  ),
}

CAN = prism("can", 16, 0.03, 0.05)
SLAB = block("slab", 0.5, 0.5, 0.02)
HULL = f'type="box" size=".03 .03 .05" {HIDDEN}'

# Each has a model, and words of its only warning about a visual mesh, or None for none.
DRAWINGS = {
  "turned": (
    model(
      TABLE,
      free("can", "0 0 .03", mesh("can", DRAWN), mesh("hull", HIDDEN)),
      head=CAN + block("hull", 0.03, 0.05, 0.03),
    ),
    "can: its visual mesh is 20",
  ),
  "shifted": (
    model(TABLE, free("can", "0 0 .05", mesh("can", DRAWN + ' pos="0 0 .015"'), HULL), head=CAN),
    "is 15 mm off",
  ),
  "scaled": (
    model(
      TABLE,
      free("can", "0 0 .05", mesh("can", DRAWN + ' mass="0"'), HULL),
      head=prism("can", 16, 0.06, 0.1),
    ),
    "is 50 mm off",
  ),
  "in a child body": (
    model(
      TABLE,
      free(
        "can",
        "0 0 .05",
        HULL,
        inside=f'<freejoint/><body pos="0 0 -.03"><geom {mesh("can", DRAWN)}/></body>',
      ),
      head=CAN,
    ),
    "is 30 mm off",
  ),
  "a table that is drawn too low": (
    model(
      TABLE.replace("/>", f" {HIDDEN}/>"),
      f'<geom {mesh("slab", DRAWN)} pos="0 0 -.04"/>',
      cube(),
      head=SLAB,
    ),
    '"table" 20 mm from',
  ),
  "a table that is drawn too high": (
    model(
      TABLE.replace("/>", f" {HIDDEN}/>"),
      f'<geom {mesh("slab", DRAWN)} pos="0 0 -.01"/>',
      cube(),
      head=SLAB,
    ),
    '"table" 10 mm from',
  ),
  "on the hull of a bowl": (
    model(f'<geom name="bowl" {mesh("bowl")}/>', cube(pos="0 0 .085"), head=BOWL),
    "convex hull",
  ),
  "a box around a can": (
    model(TABLE, free("can", "0 0 .05", mesh("can", DRAWN), HULL), head=CAN),
    None,
  ),
  "a capsule in a can": (
    model(
      TABLE,
      free(
        "can",
        "0 0 .028",
        mesh("can", DRAWN),
        f'type="capsule" size=".028 .02" {HIDDEN}',
        body='euler="90 0 0"',
      ),
      head=CAN,
    ),
    None,
  ),
  "a long, flat thing with a rough hull": (
    model(
      TABLE,
      free("spoon", "0 0 .004", mesh("spoon", DRAWN), f'type="box" size=".08 .02 .004" {HIDDEN}'),
      head=block("spoon", 0.08, 0.02, 0.01),
    ),
    None,
  ),
  "a label on a box": (
    model(TABLE, free("box", "0 0 .1", 'type="box" size=".2 .2 .1"', mesh("can", DRAWN)), head=CAN),
    None,
  ),
  "a robot with coarse links": (
    model(
      TABLE,
      free(
        "robot",
        "0 0 .02",
        mesh("can", DRAWN),
        f'type="box" size=".1 .1 .02" {HIDDEN}',
        inside=f'<freejoint/><body pos="0 0 .2"><joint/><geom {mesh("can", DRAWN)}/>'
        '<geom size=".01"/></body>',
      ),
      head=CAN,
    ),
    None,
  ),
  "a table that is drawn right": (
    model(
      TABLE.replace("/>", f" {HIDDEN}/>"),
      f'<geom {mesh("slab", DRAWN)} pos="0 0 -.021"/>',
      cube(),
      head=SLAB,
    ),
    None,
  ),
}

# Each has a model, and the mesh that is blamed for its hull, or None if the overlap is real.
HOLLOWS = {
  "a ball in a bowl": (
    model(
      TABLE, free("bowl", "0 0 0", mesh("bowl")), free("ball", "0 0 .024", 'size=".02"'), head=BOWL
    ),
    "bowl",
  ),
  "a cube in a fixed bowl": (
    model(f'<geom name="bowl" {mesh("bowl")}/>', cube(pos="0 0 .029"), head=BOWL),
    "bowl",
  ),
  "a ball a little deep in a bowl": (
    model(f'<geom name="bowl" {mesh("bowl")}/>', free("ball", "0 0 .021", 'size=".02"'), head=BOWL),
    "bowl",
  ),
  "a ring on a peg": (
    model(
      TABLE,
      '<geom type="cylinder" size=".015 .05"/>',
      free("ring", "0 0 0", mesh("ring")),
      head=RING,
    ),
    "ring",
  ),
  "a ball through the bottom": (
    model(f'<geom name="bowl" {mesh("bowl")}/>', free("ball", "0 0 .008", 'size=".02"'), head=BOWL),
    None,
  ),
  "a ball in a solid": (
    model(f'<geom name="can" {mesh("can")}/>', free("ball", "0 0 .02", 'size=".01"'), head=CAN),
    None,
  ),
}
