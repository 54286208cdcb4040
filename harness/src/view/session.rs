//! All that the user has chosen, and the picture that is shown.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use assets::Setting;
use texmath::glam::UVec2;

use super::Options;
use super::minimap::Minimap;
use super::parameter::Parameter;
use super::picture::{FrameInputs, Mode, Picture, Style};
use super::schedule::Schedule;
use super::simulation::{CameraMode, Simulation};
use super::worker::{Reply, Request};
use crate::Error;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Show(Mode),
    PrintCommand,
    ResetCamera,
    FreePointer,
    ToggleCapture,
    ToggleCameraMode,
    TogglePause,
    ToggleWireframes,
    ToggleInterface,
}

pub struct Session {
    pub schedule: Schedule,
    pub mode: Mode,
    /// Where the divider is, as a share of the width.
    pub split: f32,
    pub gain: u16,
    pub shows_wireframes: bool,
    pub shows_interface: bool,
    pub is_captured: bool,
    /// The parameters that the user has changed, by key.
    pub changes: BTreeMap<String, Parameter>,
    /// The room for the picture, in pixels.
    pub size: UVec2,
    pub picture: Option<Box<Picture>>,
    settings: Vec<Setting>,
    worker: Sender<Request>,
    is_drawing: bool,
}

impl Session {
    pub fn new(options: &Options, worker: Sender<Request>, now: Duration) -> Self {
        let simulation = Simulation::new(options.seconds, options.is_paused);
        Self {
            schedule: Schedule::new(simulation, [options.updates, options.frames], now),
            mode: options.mode,
            split: 0.5,
            gain: 32,
            shows_wireframes: false,
            shows_interface: true,
            is_captured: false,
            changes: BTreeMap::new(),
            size: UVec2::ZERO,
            picture: None,
            settings: options.settings.clone(),
            worker,
            is_drawing: false,
        }
    }

    /// Does what is due, and says how long to sleep unless an event comes.
    pub fn tick(&mut self, is_seen: bool, now: Duration) -> Option<Duration> {
        self.schedule.catch_up(now);
        let can_draw = is_seen && !self.is_drawing && self.size.min_element() > 0;
        if can_draw && let Some(snapshot) = self.schedule.frame(now) {
            let settings =
                self.settings.iter().cloned().chain(self.changes.values().map(Parameter::setting));
            let inputs = FrameInputs { settings: settings.collect(), size: self.size, snapshot };
            let poses = [0.0, 1.0].map(|weight| self.schedule.simulation.snapshot(weight));
            let poses = self.shows_wireframes.then_some(poses);
            self.send(Request::Draw(inputs, Style { mode: self.mode, gain: self.gain, poses }));
            self.is_drawing = true;
        }
        self.schedule.sleep(can_draw && !self.is_drawing, now)
    }

    /// Fails if not even the first picture could be drawn.
    pub fn receive(&mut self, reply: Reply) -> Result<(), Error> {
        self.is_drawing &= !matches!(reply, Reply::Picture(_));
        match reply {
            Reply::Explanation(Ok(text)) => print(&text),
            Reply::Explanation(Err(error)) => print_error("error", &error.message()),
            Reply::Picture(Ok(picture)) => self.show(picture),
            Reply::Picture(Err(error)) => {
                let Some(shown) = &mut self.picture else { return Err(error) };
                report_if_new(&shown.problem.replace(error.message()), &shown.problem);
            }
        }
        Ok(())
    }

    fn show(&mut self, picture: Box<Picture>) {
        let before = self.picture.take();
        if !before.as_ref().is_some_and(|it| Arc::ptr_eq(&it.navigation, &picture.navigation)) {
            self.schedule.simulation.follow(&picture.navigation.groups);
        }
        if before.as_ref().is_none_or(|before| before.warnings != picture.warnings) {
            picture.warnings.iter().for_each(|warning| print_error("warning", warning));
        }
        report_if_new(&before.and_then(|before| before.problem), &picture.problem);
        self.picture = Some(picture);
    }

    pub fn act(&mut self, action: Action) {
        let simulation = &mut self.schedule.simulation;
        match action {
            Action::Show(mode) => self.mode = mode,
            Action::PrintCommand => self.print_command(),
            Action::ResetCamera => simulation.steer(simulation.group().cloned().as_ref()),
            Action::FreePointer => self.is_captured = false,
            Action::ToggleCapture => self.is_captured ^= true,
            Action::ToggleCameraMode => {
                let is_walking = simulation.camera_mode() == Some(CameraMode::Walk);
                simulation.set_camera_mode(if is_walking {
                    CameraMode::Orbit
                } else {
                    CameraMode::Walk
                });
            }
            Action::TogglePause => simulation.is_paused ^= true,
            Action::ToggleWireframes => self.shows_wireframes ^= true,
            Action::ToggleInterface => self.shows_interface ^= true,
        }
    }

    /// In a minimap, it places the target or the camera. Elsewhere, or with Shift, it explains the pixel.
    pub fn click(&mut self, pixel: UVec2, held: egui::Modifiers) {
        let Some(picture) = self.picture.as_ref().filter(|it| pixel.cmplt(it.inputs.size).all())
        else {
            return;
        };
        let Picture { inputs, views, navigation, .. } = &**picture;
        let place = if held.ctrl { Minimap::place_position } else { Minimap::place_target };
        let minimap = navigation.minimap.as_ref().filter(|_| !held.shift);
        match minimap.and_then(|minimap| place(minimap, pixel, inputs.size, views)) {
            Some(parameter) => self.change(parameter),
            None => self.send(Request::Explain(inputs.clone(), pixel)),
        }
    }

    pub fn change(&mut self, parameter: Parameter) {
        self.changes.insert(parameter.key.clone(), parameter);
    }

    pub fn measured_rates(&self) -> String {
        let [updates, frames] = self.schedule.measured();
        format!("{updates:.1} updates/s, {frames:.1} frames/s")
    }

    fn print_command(&self) {
        let Some(picture) = &self.picture else { return };
        print(&picture.check.command("diff", &[]));
        if let Some(problem) = &picture.problem {
            print_error("warning", &format!("that command is for the last good scene: {problem}"));
        }
    }

    fn send(&self, request: Request) {
        self.worker.send(request).expect("the worker outlives the session");
    }
}

/// Reports a problem when it first appears.
fn report_if_new(before: &Option<String>, now: &Option<String>) {
    now.iter().filter(|_| now != before).for_each(|problem| print_error("error", problem));
}

// A window is still of use when its terminal has gone, so these two ignore a failure to write.

fn print(text: &str) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

fn print_error(kind: &str, text: &str) {
    let _ = writeln!(std::io::stderr(), "{kind}: {text}");
}
