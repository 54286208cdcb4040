//! The lights of a model's own file, or else those of a studio.

use std::f32::consts::PI;

use texmath::glam::{Vec3, vec3};

use super::framing::{Extent, Framing, array};
use crate::MAX_LIGHTS;
use crate::model::{LightKind, Model, Pose, PunctualLight};

/// The file's lights are dimmed until matte white that faces them is no brighter than this.
const BRIGHTEST: f32 = 1.2;

pub struct LightTables {
    /// Keys of the top level, and then the tables of `lights`.
    pub text: String,
    /// The name and the node of each light that is the file's.
    pub nodes: Vec<(String, usize)>,
}

pub fn choose(model: &mut Model, extent: &Extent, framing: &Framing) -> LightTables {
    let (pose, mut lights) = (model.rig.pose(0.0), std::mem::take(&mut model.lights));
    lights.retain(|light| light.color.max_element() * light.intensity > 0.0);
    if lights.is_empty() {
        return LightTables { text: studio(framing), nodes: Vec::new() };
    }
    if lights.len() > MAX_LIGHTS {
        let strength =
            |light: &PunctualLight| brightness(light, &pose, extent.centre, extent.radius);
        lights.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        let count = lights.len();
        model.warnings.push(format!("only the strongest {MAX_LIGHTS} of its {count} lights shine"));
        lights.truncate(MAX_LIGHTS);
    }

    // Files give light in physical units, and no exposure.
    let points = extent.points.iter().step_by(extent.points.len().div_ceil(1000));
    let total = |&point| {
        lights.iter().map(|light| brightness(light, &pose, point, extent.radius / 100.0)).sum()
    };
    let mut totals: Vec<f32> = points.map(total).collect();
    totals.sort_by(f32::total_cmp);
    let exposure = (BRIGHTEST / totals[totals.len() / 2]).min(1.0);

    let mut lighting =
        LightTables { text: "ambient = [0.03, 0.03, 0.03]\n".into(), nodes: Vec::new() };
    for light in &lights {
        let (kind, keys) = table(light, &pose, extent, exposure);
        let name = format!("{kind}{}", light.node);
        lighting.text += &format!("\n[lights.{name}]\ntype = \"{kind}\"\n{keys}");
        lighting.nodes.push((name, light.node));
    }
    lighting
}

/// How bright `light` makes matte white at `point`, from at least `nearest` away.
fn brightness(light: &PunctualLight, pose: &Pose, point: Vec3, nearest: f32) -> f32 {
    let distance = pose.transform(light.node).translation.as_vec3().distance(point).max(nearest);
    let spread = if light.kind == LightKind::Directional { 1.0 } else { distance * distance };
    light.color.max_element() * light.intensity / (PI * spread)
}

/// A light's `type`, and its other keys.
fn table(
    light: &PunctualLight,
    pose: &Pose,
    extent: &Extent,
    exposure: f32,
) -> (&'static str, String) {
    let transform = pose.transform(light.node).as_affine3a();
    let position = Vec3::from(transform.translation);
    let back = transform.transform_vector3(Vec3::Z).normalize_or(Vec3::Z);
    // With a small radius, our falloff is the inverse square.
    let radius = extent.radius / 100.0;
    let range = light.range.map_or(String::new(), |range| format!("range = {range:?}\n"));
    let placed = format!("position = {}\nradius = {radius:?}\n{range}", array(position));
    let (kind, spread, keys) = match light.kind {
        LightKind::Directional => ("directional", 1.0, format!("to_light = {}\n", array(back))),
        LightKind::Point => ("point", radius * radius, placed),
        LightKind::Spot([inner, outer]) => {
            let target =
                array(position - back * (position.distance(extent.centre) + extent.radius));
            let cone = format!("inner_degrees = {inner:?}\nouter_degrees = {outer:?}\n");
            ("spot", radius * radius, format!("{placed}target = {target}\n{cone}"))
        }
    };
    let (color, intensity) = (array(light.color), light.intensity * exposure / (PI * spread));
    (kind, format!("{keys}color = {color}\nintensity = {intensity:?}\n"))
}

/// Softboxes about the camera, between a bright ceiling and a floor. They are wide, so that metal has
/// something to reflect, and white, so that colours stay true.
fn studio(framing: &Framing) -> String {
    let lights = [
        ("key", vec3(-0.5, 0.6, 0.65), 0.5, 60),
        ("fill", vec3(0.8, -0.1, 0.6), 0.2, 70),
        ("rim", vec3(0.5, 0.5, -0.7), 0.25, 60),
    ];
    let tables = lights.map(|(name, toward, intensity, degrees)| {
        let toward = array((framing.axes * toward * 100.0).round() / 100.0);
        format!(
            "\n[lights.{name}]\ntype = \"directional\"\nto_light = {toward}\n\
             intensity = {intensity}\nangle_degrees = {degrees}.0\n"
        )
    });
    format!("ambient = [0.5, 0.5, 0.5]\nground = [0.25, 0.25, 0.25]\n{}", tables.concat())
}
