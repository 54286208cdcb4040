//! The window's layout: the picture at the top left, a bar below it, and the panel on the right.

use std::time::Duration;

use egui::{
    Align2, Color32, Context, CursorIcon, FontId, Painter, Pos2, Rect, Response, RichText, Sense,
    Ui,
};
use texmath::glam::{UVec2, Vec2, vec2};

use super::panel;
use super::picture::{Content, Mode};
use super::session::Session;
use super::simulation::Input;
use crate::Cause;
use crate::report::cause_color;

/// The panel's width and the bar's height, in points.
pub const MARGINS: Vec2 = vec2(320.0, 28.0);
/// How far the wheel scrolls, in points, to halve the distance.
const SCROLL_TO_HALVE: f32 = 240.0;

pub fn style(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        // The painter blends in linear light, where coverage needs no boost.
        style.visuals.text_alpha_from_coverage = egui::epaint::AlphaFromCoverage::Linear;
    });
}

pub fn show(context: &Context, session: &mut Session, adapter: &str, now: Duration) {
    if session.shows_interface {
        let bottom = egui::TopBottomPanel::bottom("bar").exact_height(MARGINS.y);
        bottom.show(context, |ui| ui.horizontal_centered(|ui| bar(ui, session, adapter)));
        let side = egui::SidePanel::right("panel").exact_width(MARGINS.x).resizable(false);
        side.show(context, |ui| panel::show(ui, session, now));
    }
    egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
        let (area, scale) = (ui.max_rect(), context.pixels_per_point());
        session.size = (vec2(area.width(), area.height()) * scale).round().as_uvec2();
        pointer(&ui.interact(area, ui.id().with("picture"), Sense::click_and_drag()), session, now);
        if session.mode == Mode::Split {
            divider(ui, area, session);
        }
        let Some(picture) = &session.picture else { return };
        if session.shows_interface {
            annotate(ui, area, &picture.content);
        }
        if let Some(problem) = &picture.problem {
            let frame = egui::Frame::NONE.fill(Color32::from_rgb(110, 25, 10)).inner_margin(8);
            frame.show(ui, |ui| ui.label(RichText::new(problem).monospace().color(Color32::WHITE)));
        }
    });
    if session.is_captured {
        context.set_cursor_icon(CursorIcon::None);
    }
}

fn bar(ui: &mut Ui, session: &mut Session, adapter: &str) {
    for (mode, label) in Mode::LABELS {
        ui.selectable_value(&mut session.mode, mode, label);
    }
    ui.separator();
    ui.label(session.measured_rates());
    ui.separator();
    ui.label(format!("{}x{}", session.size.x, session.size.y));
    ui.separator();
    let note = if session.is_captured { "Esc frees the pointer" } else { adapter };
    ui.add(egui::Label::new(note).truncate());
}

/// A drag turns, the wheel zooms, and a click is for its pixel.
fn pointer(response: &Response, session: &mut Session, now: Duration) {
    let drag = response.drag_delta() / response.rect.height();
    if drag != egui::Vec2::ZERO {
        session.schedule.input(Input::Turn(vec2(drag.x, drag.y)), now);
    }
    let (scroll, held) = response.ctx.input(|input| (input.raw_scroll_delta.y, input.modifiers));
    if scroll != 0.0 && (response.hovered() || session.is_captured) {
        session.schedule.input(Input::Zoom((-scroll / SCROLL_TO_HALVE).exp2()), now);
    }
    if let Some(point) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        session.click(pixel_at(point, response.ctx.pixels_per_point()), held);
    }
}

/// A thousandth is added, as the way from pixels to points and back may fall just short.
fn pixel_at(point: Pos2, scale: f32) -> UVec2 {
    (vec2(point.x, point.y) * scale + 1e-3).as_uvec2()
}

fn divider(ui: &Ui, area: Rect, session: &mut Session) {
    let x = egui::lerp(area.x_range(), session.split);
    let grip = Rect::from_x_y_ranges(x - 6.0..=x + 6.0, area.y_range());
    let response = ui.interact(grip, ui.id().with("divider"), Sense::drag());
    if let Some(point) =
        response.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos()
    {
        session.split = egui::remap_clamp(point.x, area.x_range(), 0.0..=1.0);
    }
    if session.shows_interface {
        let (x, painter) = (egui::lerp(area.x_range(), session.split), ui.painter());
        painter.vline(x, area.y_range(), (1.0, Color32::WHITE));
        tag(painter, egui::pos2(x - 10.0, area.bottom() - 10.0), Align2::RIGHT_BOTTOM, "CPU");
        tag(painter, egui::pos2(x + 10.0, area.bottom() - 10.0), Align2::LEFT_BOTTOM, "GPU");
    }
}

/// What the picture's colours mean.
fn annotate(ui: &Ui, area: Rect, content: &Content) {
    let (painter, corner) = (ui.painter(), area.left_bottom() + egui::vec2(10.0, -10.0));
    match content {
        Content::Whole(_) | Content::Split(_) => {}
        Content::Difference { count, largest, .. } => {
            let text = format!("{count} pixels differ; largest difference in steps: {largest}");
            tag(painter, corner, Align2::LEFT_BOTTOM, &text);
        }
        Content::Causes { counts, worst, .. } => {
            let listed =
                counts.iter().filter(|&&(cause, count)| count > 0 || cause == Cause::Unexplained);
            for (row, &(cause, count)) in (0_u8..).zip(listed.rev()) {
                let start = corner - egui::vec2(0.0, 20.0 * f32::from(row));
                let text = format!("      {} {count}", cause.name());
                let dot = tag(painter, start, Align2::LEFT_BOTTOM, &text).left_center();
                painter.circle(dot + egui::vec2(7.0, 0.0), 6.0, color(cause), (1.0, Color32::GRAY));
            }
            // A lone pixel is easy to miss.
            if let Some(pixel) = worst {
                let centre = (pixel.as_vec2() + 0.5) / ui.pixels_per_point();
                painter.circle_stroke(
                    centre.to_array().into(),
                    12.0,
                    (2.0, color(Cause::Unexplained)),
                );
            }
        }
    }
}

/// White text on black. Returns where the text is.
fn tag(painter: &Painter, anchor: Pos2, align: Align2, text: &str) -> Rect {
    let galley = painter.layout_no_wrap(text.into(), FontId::proportional(13.0), Color32::WHITE);
    let place = align.anchor_size(anchor, galley.size());
    painter.rect_filled(place.expand(3.0), 0.0, Color32::BLACK);
    painter.galley(place.min, galley, Color32::WHITE);
    place
}

fn color(cause: Cause) -> Color32 {
    let [_, r, g, b] = cause_color(cause).to_be_bytes();
    Color32::from_rgb(r, g, b)
}
