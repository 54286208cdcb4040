//! The panel: the viewer's own controls, and then a widget for each of the scene's knobs.

use std::time::Duration;

use assets::live::{Kind, Knob};
use egui::{CollapsingHeader, ComboBox, DragValue, Grid, Slider, SliderClamping, Ui};

use super::keys;
use super::picture::Mode;
use super::rate::Rate;
use super::session::{Action, Session};
use super::simulation::Gait;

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
        if let Some(knobs) = session.picture.as_ref().map(|picture| picture.knobs.clone()) {
            tree(ui, session, &knobs, 0);
        }
    });
}

fn camera(ui: &mut Ui, session: &mut Session) {
    let simulation = &mut session.schedule.simulation;
    let (Some(picture), Some(steered)) = (&session.picture, simulation.rig().cloned()) else {
        return;
    };
    ui.horizontal(|ui| {
        ComboBox::from_id_salt("rig").selected_text(&steered.name).show_ui(ui, |ui| {
            for rig in &picture.navigation.rigs {
                if ui.selectable_label(rig.name == steered.name, &rig.name).clicked() {
                    simulation.steer(Some(rig));
                }
            }
        });
        for (gait, label) in [(Gait::Walk, "Walk"), (Gait::Orbit, "Orbit")] {
            if ui.selectable_label(simulation.gait() == Some(gait), label).clicked() {
                simulation.set_gait(gait);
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

/// `knobs` are in order, and their keys share `depth` parts. Each table gets a header that folds.
fn tree(ui: &mut Ui, session: &mut Session, knobs: &[Knob], depth: usize) {
    let part = |knob: &Knob, depth| knob.key.split('.').nth(depth).map(String::from);
    for group in knobs.chunk_by(|a, b| part(a, depth) == part(b, depth)) {
        let name = part(&group[0], depth).unwrap_or_default();
        if part(&group[0], depth + 1).is_some() {
            let is_open = depth == 0 && matches!(&*name, "settings" | "camera");
            let header = CollapsingHeader::new(name).default_open(is_open);
            header.show(ui, |ui| tree(ui, session, group, depth + 1));
        } else {
            let mut knob = session.changes.get(&group[0].key).unwrap_or(&group[0]).clone();
            let before = knob.kind.clone();
            ui.horizontal(|ui| widget(ui, &mut knob.kind, &name));
            if knob.kind != before {
                session.change(knob);
            }
        }
    }
}

fn widget(ui: &mut Ui, kind: &mut Kind, name: &str) {
    match kind {
        Kind::Switch(is_on) => {
            ui.checkbox(is_on, name);
        }
        Kind::Choice(word, words) => {
            ComboBox::from_label(name).selected_text(&*word).show_ui(ui, |ui| {
                for option in words.iter() {
                    ui.selectable_value(word, option.clone(), option);
                }
            });
        }
        Kind::Number(number, span) => {
            let slider = Slider::new(number, span.range.clone()).logarithmic(span.is_logarithmic);
            let slider = if span.is_whole { slider.integer() } else { slider };
            // A typed number may lie outside the span.
            ui.add(slider.clamping(SliderClamping::Never).text(name));
        }
        Kind::Vector(values) => {
            let length = values.iter().fold(0.5, |length: f32, &value| length.hypot(value));
            for value in values {
                ui.add(DragValue::new(value).speed(length / 200.0));
            }
            ui.label(name);
        }
    }
}
