//! The lights of a model's own file, or else those of a studio.

use std::f32::consts::PI;

use texmath::glam::{Vec3, vec3};

use super::array;
use super::framing::{Framing, Survey};
use crate::MAX_LIGHTS;
use crate::model::{Beam, Lamp, Model, Pose};

/// The file's lights are dimmed until matte white that faces them is no brighter than this.
const BRIGHTEST: f32 = 1.2;

pub struct Lighting {
    /// Keys of the top level, and then the tables of `lights`.
    pub text: String,
    /// The name and the node of each light that is the file's.
    pub nodes: Vec<(String, usize)>,
}

pub fn choose(model: &mut Model, survey: &Survey, framing: &Framing) -> Lighting {
    let (pose, mut lamps) = (model.rig.pose(0.0), std::mem::take(&mut model.lamps));
    lamps.retain(|lamp| lamp.color.max_element() * lamp.intensity > 0.0);
    if lamps.is_empty() {
        return Lighting { text: studio(framing), nodes: Vec::new() };
    }
    if lamps.len() > MAX_LIGHTS {
        let strength = |lamp: &Lamp| brightness(lamp, &pose, survey.centre, survey.radius);
        lamps.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        let count = lamps.len();
        model.warnings.push(format!("only the strongest {MAX_LIGHTS} of its {count} lights shine"));
        lamps.truncate(MAX_LIGHTS);
    }

    // Files give light in physical units, and no exposure.
    let points = survey.points.iter().step_by(survey.points.len().div_ceil(1000));
    let total = |&point| {
        lamps.iter().map(|lamp| brightness(lamp, &pose, point, survey.radius / 100.0)).sum()
    };
    let mut totals: Vec<f32> = points.map(total).collect();
    totals.sort_by(f32::total_cmp);
    let exposure = (BRIGHTEST / totals[totals.len() / 2]).min(1.0);

    let mut lighting =
        Lighting { text: "ambient = [0.03, 0.03, 0.03]\n".into(), nodes: Vec::new() };
    for lamp in &lamps {
        let (kind, keys) = table(lamp, &pose, survey, exposure);
        let name = format!("{kind}{}", lamp.node);
        lighting.text += &format!("\n[lights.{name}]\ntype = \"{kind}\"\n{keys}");
        lighting.nodes.push((name, lamp.node));
    }
    lighting
}

/// How bright `lamp` makes matte white at `point`, from at least `nearest` away.
fn brightness(lamp: &Lamp, pose: &Pose, point: Vec3, nearest: f32) -> f32 {
    let distance =
        Vec3::from(pose.transform(Some(lamp.node)).translation).distance(point).max(nearest);
    let spread = if lamp.beam == Beam::Directional { 1.0 } else { distance * distance };
    lamp.color.max_element() * lamp.intensity / (PI * spread)
}

/// A lamp's `type`, and its other keys.
fn table(lamp: &Lamp, pose: &Pose, survey: &Survey, exposure: f32) -> (&'static str, String) {
    let transform = pose.transform(Some(lamp.node));
    let position = Vec3::from(transform.translation);
    let back = transform.transform_vector3(Vec3::Z).normalize_or(Vec3::Z);
    // With a small radius, our falloff is the inverse square.
    let radius = survey.radius / 100.0;
    let range = lamp.range.map_or(String::new(), |range| format!("range = {range:?}\n"));
    let placed = format!("position = {}\nradius = {radius:?}\n{range}", array(position));
    let (kind, spread, keys) = match lamp.beam {
        Beam::Directional => ("directional", 1.0, format!("to_light = {}\n", array(back))),
        Beam::Point => ("point", radius * radius, placed),
        Beam::Spot([inner, outer]) => {
            let target =
                array(position - back * (position.distance(survey.centre) + survey.radius));
            let cone = format!("inner_degrees = {inner:?}\nouter_degrees = {outer:?}\n");
            ("spot", radius * radius, format!("{placed}target = {target}\n{cone}"))
        }
    };
    let (color, intensity) = (array(lamp.color), lamp.intensity * exposure / (PI * spread));
    (kind, format!("{keys}color = {color}\nintensity = {intensity:?}\n"))
}

/// A key, a fill and a rim light about the camera, under a bright sky. All are white, so colours stay true.
fn studio(framing: &Framing) -> String {
    let lights = [
        ("key", vec3(-0.5, 0.6, 0.65), 0.65),
        ("fill", vec3(0.8, -0.1, 0.6), 0.2),
        ("rim", vec3(0.5, 0.5, -0.7), 0.25),
    ];
    let tables = lights.map(|(name, toward, intensity)| {
        let toward = array((framing.axes * toward * 100.0).round() / 100.0);
        format!("\n[lights.{name}]\ntype = \"directional\"\nto_light = {toward}\nintensity = {intensity}\n")
    });
    format!("ambient = [0.48, 0.48, 0.48]\nground = [0.12, 0.12, 0.12]\n{}", tables.concat())
}
