//! The panel: the viewer's own controls, and then a widget for each of the scene's parameters.

use std::time::Duration;

use egui::{CollapsingHeader, ComboBox, DragValue, Grid, Slider, SliderClamping, Ui};

use super::keys;
use super::parameter::{Parameter, ParameterValue};
use super::picture::Mode;
use super::rate::Rate;
use super::session::{Action, Session};
use super::simulation::CameraMode;

pub fn show(ui: &mut Ui, session: &mut Session, now: Duration) {
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        CollapsingHeader::new("Keys").show(ui, |ui| {
            Grid::new("keys").show(ui, |ui| {
                for (key, meaning) in keys::HELP {
                    ui.strong(key);
                    ui.label(meaning);
                    ui.end_row();
                }
            })
        });
        CollapsingHeader::new("Viewer").default_open(true).show(ui, |ui| {
            camera(ui, session);
            timing(ui, session, now);
            if session.mode == Mode::Difference {
                ui.add(Slider::new(&mut session.gain, 1..=255).logarithmic(true).text("gain"));
            }
        });
        ui.separator();
        ui.horizontal(|ui| {
            if ui.button("Print the command").clicked() {
                session.act(Action::PrintCommand);
            }
            if ui
                .add_enabled(!session.changes.is_empty(), egui::Button::new("Undo all changes"))
                .clicked()
            {
                session.changes.clear();
            }
        });
        if let Some(parameters) = session.picture.as_ref().map(|picture| picture.parameters.clone())
        {
            tree(ui, session, &parameters, 0);
        }
    });
}

fn camera(ui: &mut Ui, session: &mut Session) {
    let simulation = &mut session.schedule.simulation;
    let (Some(picture), Some(steered)) = (&session.picture, simulation.group().cloned()) else {
        return;
    };
    ui.horizontal(|ui| {
        ComboBox::from_id_salt("group").selected_text(&steered.name).show_ui(ui, |ui| {
            for group in &picture.navigation.groups {
                if ui.selectable_label(group.name == steered.name, &group.name).clicked() {
                    simulation.steer(Some(group));
                }
            }
        });
        for (camera_mode, label) in [(CameraMode::Walk, "Walk"), (CameraMode::Orbit, "Orbit")] {
            if ui.selectable_label(simulation.camera_mode() == Some(camera_mode), label).clicked() {
                simulation.set_camera_mode(camera_mode);
            }
        }
        if ui.button("Reset").clicked() {
            simulation.steer(Some(&steered));
        }
    });
}

fn timing(ui: &mut Ui, session: &mut Session, now: Duration) {
    let simulation = &mut session.schedule.simulation;
    ui.horizontal(|ui| {
        let mut seconds = simulation.seconds();
        let time = DragValue::new(&mut seconds).range(-1e12..=1e12).speed(0.05).fixed_decimals(1);
        if ui.add(time.suffix(" s")).changed() {
            simulation.set_seconds(seconds);
        }
        ui.checkbox(&mut simulation.is_paused, "paused");
        ui.checkbox(&mut session.shows_wireframes, "last two updates");
    });
    let mut rates = session.schedule.rates();
    for (rate, label) in rates.iter_mut().zip(["updates/s", "frames/s"]) {
        ui.horizontal(|ui| rate_slider(ui, rate, label));
    }
    session.schedule.set_rates(rates, now);
}

fn rate_slider(ui: &mut Ui, rate: &mut Rate, label: &str) {
    let (mut count, mut is_uncapped) = match *rate {
        Rate::PerSecond(count) => (count, false),
        Rate::Uncapped => (60.0, true),
    };
    ui.spacing_mut().slider_width = 70.0;
    let slider =
        Slider::new(&mut count, Rate::RANGE).logarithmic(true).clamping(SliderClamping::Edits);
    ui.add_enabled(!is_uncapped, slider.max_decimals(0).text(label));
    ui.checkbox(&mut is_uncapped, "uncapped");
    *rate = if is_uncapped { Rate::Uncapped } else { Rate::PerSecond(count) };
}

/// `parameters` are in order, and their keys share `depth` parts. Each table gets a header that folds.
fn tree(ui: &mut Ui, session: &mut Session, parameters: &[Parameter], depth: usize) {
    let part = |parameter: &Parameter, depth| parameter.key.split('.').nth(depth).map(String::from);
    for table in parameters.chunk_by(|a, b| part(a, depth) == part(b, depth)) {
        let name = part(&table[0], depth).unwrap_or_default();
        if part(&table[0], depth + 1).is_some() {
            let is_open = depth == 0 && matches!(&*name, "settings" | "camera");
            let header = CollapsingHeader::new(name).default_open(is_open);
            header.show(ui, |ui| tree(ui, session, table, depth + 1));
        } else {
            let mut parameter = session.changes.get(&table[0].key).unwrap_or(&table[0]).clone();
            let before = parameter.value.clone();
            ui.horizontal(|ui| widget(ui, &mut parameter.value, &name));
            if parameter.value != before {
                session.change(parameter);
            }
        }
    }
}

fn widget(ui: &mut Ui, value: &mut ParameterValue, name: &str) {
    match value {
        ParameterValue::Switch(is_on) => {
            ui.checkbox(is_on, name);
        }
        ParameterValue::Choice(word, words) => {
            ComboBox::from_label(name).selected_text(&*word).show_ui(ui, |ui| {
                for option in words.iter() {
                    ui.selectable_value(word, option.clone(), option);
                }
            });
        }
        ParameterValue::Number(number, slider_range) => {
            let slider = Slider::new(number, slider_range.range.clone())
                .logarithmic(slider_range.is_logarithmic);
            let slider = if slider_range.is_whole { slider.integer() } else { slider };
            // A typed number may lie outside the range.
            ui.add(slider.clamping(SliderClamping::Never).text(name));
        }
        ParameterValue::Vector(values) => {
            let length = values.iter().fold(0.5, |length: f32, &value| length.hypot(value));
            for value in values {
                ui.add(DragValue::new(value).speed(length / 200.0));
            }
            ui.label(name);
        }
    }
}
