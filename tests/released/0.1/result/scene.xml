<mujoco model="atrest">
  <option impratio="10" cone="elliptic"/>

  <size memory="17M"/>

  <visual>
    <headlight ambient="0.8 0.8 0.8"/>
  </visual>

  <default>
    <default class="atrest">
      <default class="atrest_visual">
        <geom type="mesh" contype="0" conaffinity="0" group="2"/>
      </default>
      <default class="atrest_collision">
        <geom type="mesh" group="3" solmix="1000" solref="0.004 5" solimp="0.5 0.9999 2e-06"/>
      </default>
    </default>
  </default>

  <asset>
    <texture name="support" type="2d" builtin="flat" width="4" height="4" rgb1="0.76544 0.688948 0.57413"/>
    <material name="support" texture="support" specular="0"/>
    <texture name="box0_visual" type="2d" file="assets/box0_visual-07cad464.png"/>
    <material name="box0_visual" texture="box0_visual" specular="0"/>
    <mesh name="box0_visual" inertia="shell" file="assets/box0_visual-d6cc5134.obj"/>
    <mesh name="box0_hull0" file="assets/box0_hull0-cbab714c.obj"/>
    <mesh name="box0_foot0" file="assets/box0_foot0-cdf50b27.obj"/>
    <mesh name="box0_foot1" file="assets/box0_foot1-1fe18ed6.obj"/>
    <mesh name="box0_foot2" file="assets/box0_foot2-f1b34f53.obj"/>
    <texture name="box1_visual" type="2d" file="assets/box1_visual-0d137d28.png"/>
    <material name="box1_visual" texture="box1_visual" specular="0"/>
    <mesh name="box1_visual" inertia="shell" file="assets/box1_visual-1e6d587a.obj"/>
    <mesh name="box1_hull0" file="assets/box1_hull0-ae751005.obj"/>
    <mesh name="box1_foot0" file="assets/box1_foot0-c6193d5d.obj"/>
    <mesh name="box1_foot1" file="assets/box1_foot1-7f5dff31.obj"/>
    <mesh name="box1_foot2" file="assets/box1_foot2-cd85f2e6.obj"/>
  </asset>

  <worldbody>
    <geom name="support" class="atrest_collision" type="box" size="0.541498479 0.677884256 0.025" pos="0.26977758 0.116357804 -0.025" quat="0.978147601 0 0 0.207911691" group="2" friction="0.8" material="support"/>
    <camera name="view0" pos="-0.453325047 -0.202894357 0.45467069" quat="0.759930657 0.354361485 -0.230291409 -0.49386152" resolution="320 240" sensorsize="0.0032 0.0024" focalpixel="307.5 307.5" principalpixel="-0.25 -0.25"/>
    <light name="overhead" type="directional" castshadow="false" pos="0.26977758 0.116357804 2"/>
    <body name="box0" pos="-0.00173747538 -0.00139695731 0.000224770711" quat="0.987428103 -0.00624499854 0.00437541286 0.157884758">
      <inertial pos="0.000154976088 -3.04430974e-05 0.0161248345" quat="0.702700374 0.00418881719 -0.711456653 -0.00490607656" mass="0.183154845" diaginertia="0.000365979454 0.000260727355 0.000137398332"/>
      <freejoint name="box0"/>
      <geom name="box0_visual" class="atrest_visual" material="box0_visual" mesh="box0_visual"/>
      <geom name="box0_hull0" class="atrest_collision" pos="0.000153624648 -3.25986296e-05 0.0161290931" quat="0.930580877 0.297909175 0.11232641 0.180699008" friction="0.8" mesh="box0_hull0"/>
      <geom name="box0_foot0" class="atrest_collision" pos="-0.0620305428 -0.0436217927 -0.000516455314" quat="0.930580877 0.297909175 0.11232641 0.180699008" friction="0.8" mesh="box0_foot0"/>
      <geom name="box0_foot1" class="atrest_collision" pos="0.0618876986 0.0435105242 0.0017616562" quat="0.930580877 0.297909175 0.11232641 0.180699008" friction="0.8" mesh="box0_foot1"/>
      <geom name="box0_foot2" class="atrest_collision" pos="0.0621590962 -0.0435106912 0.000805227903" quat="0.930580877 0.297909175 0.11232641 0.180699008" friction="0.8" mesh="box0_foot2"/>
    </body>
    <body name="box1" pos="0.022123306 -0.00159552551 0.0323509502" quat="0.998316059 -0.00408792556 0.00553846094 0.0575991383">
      <inertial pos="0.000342211176 0.000224526325 0.0208141853" quat="0.702328286 0.0134194308 -0.711705671 -0.00547138505" mass="0.135722766" diaginertia="0.000171229695 0.000145780202 6.3319448e-05"/>
      <freejoint name="box1"/>
      <geom name="box1_visual" class="atrest_visual" material="box1_visual" mesh="box1_visual"/>
      <geom name="box1_hull0" class="atrest_collision" pos="0.000341813573 0.00022196668 0.0208181489" quat="0.930580877 0.297909175 0.11232641 0.180699008" friction="0.8" mesh="box1_hull0"/>
      <geom name="box1_foot0" class="atrest_collision" pos="-0.0508492512 -0.0308756274 0.000402681291" quat="0.930580877 0.297909175 0.11232641 0.180699008" friction="0.8" mesh="box1_foot0"/>
      <geom name="box1_foot1" class="atrest_collision" pos="0.0355351758 0.0300986709 0.00199114748" quat="0.930580877 0.297909175 0.11232641 0.180699008" friction="0.8" mesh="box1_foot1"/>
      <geom name="box1_foot2" class="atrest_collision" pos="0.0474511021 -0.0272811561 0.00162085616" quat="0.930580877 0.297909175 0.11232641 0.180699008" friction="0.8" mesh="box1_foot2"/>
    </body>
  </worldbody>
</mujoco>
