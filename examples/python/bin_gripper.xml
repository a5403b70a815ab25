<!-- A wide parallel gripper on a gantry, with fingers that reach the floor of a bin. The joints x,
     y and z give the point between its fingertips, and "left" is half of its opening. -->
<mujoco model="bin gripper">
  <option integrator="implicitfast" cone="elliptic" impratio="10"/>

  <default>
    <joint type="slide" armature="0.2"/>
    <geom type="box" rgba="0.25 0.27 0.3 1"/>
    <position kp="6000" dampratio="1"/>
    <default class="finger">
      <joint range="0 0.09"/>
      <!-- Rigid pads touch a round object at few points, so they also resist twisting. -->
      <geom size="0.012 0.003 0.07" mass="0.05" condim="4" friction="1 0.02" solref="0.005 1"/>
      <position kp="1000" forcerange="-25 25"/>
    </default>
  </default>

  <worldbody>
    <body name="hand" gravcomp="1">
      <joint name="x" axis="1 0 0"/>
      <joint name="y" axis="0 1 0"/>
      <joint name="z" axis="0 0 1"/>
      <joint name="yaw" type="hinge" axis="0 0 1" armature="0.01"/>
      <geom size="0.018 0.1 0.012" pos="0 0 0.152" mass="0.5"/>
      <body name="left" childclass="finger" gravcomp="1">
        <joint name="left" axis="0 1 0"/>
        <geom pos="0 0.003 0.07"/>
      </body>
      <body name="right" childclass="finger" gravcomp="1">
        <joint name="right" axis="0 -1 0"/>
        <geom pos="0 -0.003 0.07"/>
      </body>
    </body>
  </worldbody>

  <equality>
    <joint joint1="left" joint2="right" solref="0.005 1"/>
  </equality>

  <actuator>
    <position name="x" joint="x"/>
    <position name="y" joint="y"/>
    <position name="z" joint="z"/>
    <position name="yaw" joint="yaw" kp="30"/>
    <position name="opening" class="finger" joint="left"/>
  </actuator>

  <!-- Behind the camera, and past the table's edge. -->
  <keyframe>
    <key name="home" qpos="0 -0.75 0.3 0 0.09 0.09" ctrl="0 -0.75 0.3 0 0.09"/>
  </keyframe>
</mujoco>
