<!-- A parallel gripper on a gantry. The joints x, y and z give the point between its pads. -->
<mujoco model="gripper">
  <option integrator="implicitfast"/>

  <default>
    <joint type="slide" armature="0.2"/>
    <geom type="box" rgba="0.25 0.27 0.3 1"/>
    <position kp="3000" dampratio="1"/>
    <default class="finger">
      <joint range="0.004 0.055"/>
      <!-- Rigid pads touch a round object at few points, so they also resist twisting. -->
      <geom size="0.012 0.004 0.035" pos="0 0 0.02" mass="0.05" condim="4" friction="1 0.02"/>
      <position kp="400" forcerange="-8 8"/>
    </default>
  </default>

  <worldbody>
    <body name="hand" gravcomp="1">
      <joint name="x" axis="1 0 0"/>
      <joint name="y" axis="0 1 0"/>
      <joint name="z" axis="0 0 1"/>
      <geom size="0.018 0.065 0.012" pos="0 0 0.068" mass="0.4"/>
      <geom type="cylinder" size="0.015 0.1" pos="0 0 0.18" mass="0.1"/>
      <body name="left" childclass="finger" gravcomp="1">
        <joint name="left" axis="0 1 0"/>
        <geom/>
      </body>
      <body name="right" childclass="finger" gravcomp="1">
        <joint name="right" axis="0 -1 0"/>
        <geom/>
      </body>
    </body>
  </worldbody>

  <equality>
    <joint joint1="left" joint2="right"/>
  </equality>

  <actuator>
    <position name="x" joint="x"/>
    <position name="y" joint="y"/>
    <position name="z" joint="z"/>
    <position name="opening" class="finger" joint="left"/>
  </actuator>

  <keyframe>
    <key name="home" qpos="0 0 0.35 0.05 0.05" ctrl="0 0 0.35 0.05"/>
  </keyframe>
</mujoco>
