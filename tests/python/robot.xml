<!-- A host with a floor at z = 0 and most kinds of element, in MJCF that 3.2.7 to 4.1 all read. -->
<mujoco model="robot">
  <compiler angle="radian" autolimits="true"/>
  <option integrator="implicitfast"/>
  <statistic center="0 0 0.3" extent="1"/>
  <visual>
    <headlight diffuse="0.6 0.6 0.6"/>
    <global azimuth="120"/>
  </visual>

  <default>
    <light directional="true"/>
    <default class="arm">
      <joint armature="0.1" damping="1" frictionloss="0.1" range="-2 2"/>
      <geom type="capsule" size="0.02 0.05" margin="0.001"/>
      <position kp="50" dampratio="1" forcerange="-9 9"/>
      <site size="0.01"/>
    </default>
  </default>

  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.3 0.5 0.7" width="16" height="96"/>
    <texture name="grid" type="2d" builtin="checker" mark="edge" width="16" height="16"/>
    <material name="grid" texture="grid" texuniform="true" texrepeat="5 5" reflectance="0.2"/>
    <mesh name="tip" vertex="0 0 0  0.02 0 0  0 0.02 0  0 0 0.02"/>
  </asset>

  <worldbody>
    <light pos="0 0 3"/>
    <light pos="0 1 2" directional="false" mode="targetbody" target="hand"/>
    <camera name="side" pos="1 0 1" xyaxes="0 1 0 -1 0 1" fovy="50"/>
    <geom name="floor" type="plane" size="0 0 0.05" material="grid"/>
    <body name="target" mocap="true" pos="1 1 1"><site name="target"/></body>
    <body name="arm" pos="1 0 1" childclass="arm" gravcomp="1">
      <joint name="shoulder" axis="0 1 0" actuatorfrcrange="-20 20"/>
      <geom/>
      <site name="elbow" pos="0.03 0 0"/>
      <body name="hand" pos="0 0 0.15" gravcomp="1">
        <inertial pos="0 0 0" mass="0.2" fullinertia="0.001 0.001 0.001 0 0 0.0001"/>
        <joint name="wrist" axis="0 1 0" stiffness="0.1"/>
        <geom name="tip" type="mesh" mesh="tip" priority="1" solimp="0.95 0.99 0.001"/>
        <site name="grip"/>
      </body>
    </body>
  </worldbody>

  <contact><exclude body1="arm" body2="hand"/></contact>
  <tendon>
    <fixed name="both"><joint joint="shoulder" coef="0.5"/><joint joint="wrist" coef="0.5"/></fixed>
    <spatial name="cable"><site site="elbow"/><site site="grip"/></spatial>
  </tendon>
  <equality>
    <joint joint1="shoulder" joint2="wrist"/>
    <weld body1="target" body2="hand" active="false"/>
    <connect body1="arm" body2="hand" anchor="0 0 0" active="false"/>
  </equality>
  <actuator>
    <position name="shoulder" class="arm" joint="shoulder" inheritrange="1"/>
    <motor tendon="both" ctrlrange="-1 1"/>
    <intvelocity joint="wrist" kp="0.1" actrange="-1 1"/>
  </actuator>
  <sensor>
    <jointpos joint="shoulder"/>
    <force site="grip"/>
    <framepos objtype="site" objname="grip"/>
    <rangefinder site="grip"/>
    <touch site="grip"/>
  </sensor>
  <custom><numeric name="gain" data="1 2"/></custom>
  <keyframe><key name="home" qpos="0.1 0.1" ctrl="0.1 0 0"/></keyframe>
</mujoco>
