//! What an update does: it moves the scene's time and the camera.

use std::f32::consts::PI;
use std::time::Duration;

use assets::Viewpoint;
use texmath::glam::{Vec2, Vec3};
use texmath::motion::{FirstPerson, Orbit};

use super::camera_group::CameraGroup;

// Lengths are in half heights of what is seen at the target, so they suit a scene of any size.
const WALK_SPEED: f32 = 1.0;
const JUMP_SPEED: f32 = 2.0;
const GRAVITY: f32 = -5.0;
const RUN_FACTOR: f32 = 4.0;
/// Short of the vertical, where the picture's top could not be toward +y.
const MAX_PITCH: f32 = 89.5_f32.to_radians();
/// How far it zooms in or out, as a factor. Much further, f32 could not tell eye from target.
const MAX_ZOOM: f32 = 256.0;

/// What a held key does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Forward,
    Back,
    Left,
    Right,
    Rise,
    Sink,
    Jump,
    Run,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Press(Motion),
    Release(Motion),
    ReleaseAll,
    /// To the right and down, in heights of the picture.
    Turn(Vec2),
    /// By this factor of the distance.
    Zoom(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CameraMode {
    /// The mouse turns the eye where it stands.
    Walk,
    /// The mouse swings the eye about its target.
    Orbit,
}

/// All that an update decides of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snapshot {
    pub seconds: f64,
    /// None until the camera has moved.
    pub viewpoint: Option<Viewpoint>,
}

#[derive(Debug)]
pub struct Simulation {
    pub is_paused: bool,
    /// At the update before last, and at the last.
    seconds: [f64; 2],
    player: Option<Player>,
    controls: Controls,
}

/// The input that the next update will take. Its keys are sets of [`Motion`] bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Controls {
    held: u8,
    /// So that a tap between two updates is not lost.
    pressed: u8,
    turn: Vec2,
    zoom_log2: f32,
}

#[derive(Debug)]
struct Player {
    group: CameraGroup,
    camera_mode: CameraMode,
    /// At the update before last, and at the last. On foot, the centre is the eye.
    orbits: [Orbit; 2],
    standing_y: f32,
    has_moved: bool,
}

impl Simulation {
    pub fn new(seconds: f64, is_paused: bool) -> Self {
        Self { is_paused, seconds: [seconds; 2], player: None, controls: Controls::default() }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds[1]
    }

    pub fn set_seconds(&mut self, seconds: f64) {
        self.seconds = [seconds; 2];
    }

    pub fn group(&self) -> Option<&CameraGroup> {
        Some(&self.player.as_ref()?.group)
    }

    pub fn camera_mode(&self) -> Option<CameraMode> {
        Some(self.player.as_ref()?.camera_mode)
    }

    /// Starts from where the scene puts `group`. The same group as before keeps its mode.
    pub fn steer(&mut self, group: Option<&CameraGroup>) {
        let before = self
            .player
            .take()
            .filter(|player| Some(&player.group.name) == group.map(|it| &it.name));
        self.player = group.map(|group| Player::new(group.clone()));
        let natural = if group.is_some_and(|group| group.is_outside) {
            CameraMode::Orbit
        } else {
            CameraMode::Walk
        };
        self.set_camera_mode(before.map_or(natural, |player| player.camera_mode));
    }

    /// Takes up the group of the same name in a scene that was loaded again, or else the first. The
    /// camera stays where it is, unless the scene has moved it.
    pub fn follow(&mut self, groups: &[CameraGroup]) {
        let same = self.group().and_then(|own| groups.iter().find(|group| group.name == own.name));
        let pose = |group: &CameraGroup| (group.position, group.target, group.up);
        match (same, &mut self.player) {
            (Some(group), Some(player)) if pose(group) == pose(&player.group) => {
                player.group = group.clone()
            }
            _ => self.steer(same.or(groups.first())),
        }
    }

    pub fn set_camera_mode(&mut self, camera_mode: CameraMode) {
        let Some(player) = self.player.as_mut().filter(|player| player.camera_mode != camera_mode)
        else {
            return;
        };
        let orbit @ Orbit { centre, distance } = player.orbits[1];
        let orbit = match camera_mode {
            CameraMode::Walk => Orbit { centre: orbit.eye(), distance },
            CameraMode::Orbit => Orbit::ahead_of(centre, distance),
        };
        player.standing_y = orbit.centre.position.y + (player.standing_y - centre.position.y);
        (player.camera_mode, player.orbits) = (camera_mode, [orbit; 2]);
    }

    pub fn apply(&mut self, input: Input) {
        let controls = &mut self.controls;
        match input {
            Input::Press(motion) => {
                controls.held |= 1 << motion as u8;
                controls.pressed |= 1 << motion as u8;
            }
            Input::Release(motion) => controls.held &= !(1 << motion as u8),
            Input::ReleaseAll => controls.held = 0,
            Input::Turn(amount) => controls.turn += amount,
            Input::Zoom(factor) => controls.zoom_log2 += factor.log2(),
        }
    }

    pub fn update(&mut self, step: Duration) {
        let passed = if self.is_paused { 0.0 } else { step.as_secs_f64() };
        self.seconds = [self.seconds[1], self.seconds[1] + passed];
        if let Some(player) = &mut self.player {
            player.update(self.controls, step.as_secs_f32());
        }
        self.controls = Controls { held: self.controls.held, ..Controls::default() };
    }

    /// From the update before last, at a `weight` of 0, to the last, at 1.
    pub fn snapshot(&self, weight: f32) -> Snapshot {
        let ([last, current], player) = (self.seconds, self.player.as_ref());
        Snapshot {
            seconds: last + (current - last) * f64::from(weight),
            viewpoint: player.filter(|it| it.has_moved).map(|player| player.viewpoint(weight)),
        }
    }
}

impl Controls {
    fn has(self, motion: Motion) -> bool {
        (self.held | self.pressed) >> motion as u8 & 1 == 1
    }

    fn axis(self, plus: Motion, minus: Motion) -> f32 {
        f32::from(self.has(plus)) - f32::from(self.has(minus))
    }
}

impl Player {
    fn new(group: CameraGroup) -> Self {
        let centre =
            FirstPerson::new(group.position).look_along(group.target - group.position, group.up);
        let orbits = [Orbit { centre, distance: group.position.distance(group.target) }; 2];
        Self {
            camera_mode: CameraMode::Walk,
            orbits,
            standing_y: group.position.y,
            has_moved: false,
            group,
        }
    }

    fn update(&mut self, controls: Controls, seconds: f32) {
        let last = self.orbits[1];
        let Orbit { mut centre, distance } = match self.camera_mode {
            CameraMode::Orbit => last.zoom(self.zoom_within_limits(controls.zoom_log2.exp2())),
            CameraMode::Walk => last,
        };
        let unit = self.group.half_height * self.scale(last);
        // On foot, what is seen keeps pace with the pointer. In orbit, one height is half a turn.
        let per_height =
            if self.camera_mode == CameraMode::Walk { 2.0 * unit / distance } else { PI };
        let turn = -controls.turn * per_height;
        if turn != Vec2::ZERO {
            let pitch = (centre.pitch + turn.y).clamp(-MAX_PITCH, MAX_PITCH);
            centre = centre.turn(turn.x, pitch - centre.pitch);
        }

        let pace = if controls.has(Motion::Run) { RUN_FACTOR } else { 1.0 };
        let stride = WALK_SPEED * pace * unit * seconds;
        let heading = Vec2::new(
            controls.axis(Motion::Right, Motion::Left),
            controls.axis(Motion::Forward, Motion::Back),
        );
        let [right, forward] = (heading.normalize_or_zero() * stride).to_array();
        self.standing_y += controls.axis(Motion::Rise, Motion::Sink) * stride;
        if controls.has(Motion::Jump) {
            centre = FirstPerson { gravity: GRAVITY * unit, ..centre.jump(JUMP_SPEED * unit) };
        }
        centre = centre.walk(right, forward).fall(seconds, self.standing_y);

        self.orbits = [last, Orbit { centre, distance }];
        self.has_moved |= self.orbits[1] != last;
    }

    fn zoom_within_limits(&self, factor: f32) -> f32 {
        let scale = self.scale(self.orbits[1]);
        factor.clamp((MAX_ZOOM.recip() / scale).min(1.0), (MAX_ZOOM / scale).max(1.0))
    }

    fn scale(&self, orbit: Orbit) -> f32 {
        orbit.distance / self.group.position.distance(self.group.target)
    }

    fn viewpoint(&self, weight: f32) -> Viewpoint {
        let mut orbit = self.orbits[0].interpolate(self.orbits[1], weight);
        orbit.centre.pitch = orbit.centre.pitch.clamp(-MAX_PITCH, MAX_PITCH);
        let centre = orbit.centre.position;
        let (position, target) = match self.camera_mode {
            CameraMode::Walk => {
                (centre, orbit.centre.transform().transform_point(Vec3::NEG_Z * orbit.distance))
            }
            CameraMode::Orbit => (orbit.eye().position, centre),
        };
        Viewpoint { view: self.group.view, position, target, scale: self.scale(orbit) }
    }
}
