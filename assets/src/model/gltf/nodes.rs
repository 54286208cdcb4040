//! The node hierarchy, with its cameras and lights.

use gltf::json::extensions::scene::khr_lights_punctual::{Light, Type as LightType};
use gltf::json::{self, Index, Root};
use texmath::glam::{DAffine3, DMat4};
use toml::Value;

use super::lookup::{choose, get, inside, known};
use super::supplement::{self, Supplement};
use crate::error::{LoadError, require};
use crate::limits::MAX_NODES;
use crate::model::rig::Node;
use crate::model::{LightKind, ModelCamera, PunctualLight, Rig};

/// The nodes, at rest. Nothing here recurses, so they may nest to any depth.
pub fn rig(root: &Root, supplement: &Supplement) -> Result<Rig, LoadError> {
    require(root.nodes.len() as f64 <= MAX_NODES, "nodes", format_args!("at most {MAX_NODES}"))?;
    let targets: Vec<_> = root.meshes.iter().map(target_count).collect();
    let at_rest = |(index, json)| {
        node(root, json, &supplement.nodes[index], &targets).map_err(inside("nodes", index))
    };
    let mut nodes = root.nodes.iter().enumerate().map(at_rest).collect::<Result<Vec<_>, _>>()?;
    let children = |index: usize| root.nodes[index].children.iter().flatten();
    for index in 0..nodes.len() {
        for &child in children(index) {
            get(&root.nodes, child, "children").map_err(inside("nodes", index))?;
            if let Some(other) = nodes[child.value()].parent.replace(index) {
                let message = format!(
                    "node {child} is a child of node {other} already: nodes form trees, with no cycle"
                );
                return Err(inside("nodes", index)(LoadError::new("children", message)));
            }
        }
    }

    let mut order: Vec<_> = (0..nodes.len()).filter(|&at| nodes[at].parent.is_none()).collect();
    let (mut is_reached, mut next) = (vec![false; nodes.len()], 0);
    while let Some(&index) = order.get(next) {
        order.extend(children(index).map(Index::value));
        (is_reached[index], next) = (true, next + 1);
    }
    if let Some(stray) = is_reached.iter().position(|&is_reached| !is_reached) {
        // Going up as many steps as there are nodes ends on the cycle itself.
        let index = nodes.iter().fold(stray, |at, _| nodes[at].parent.unwrap_or(at));
        return Err(inside("nodes", index)(LoadError::new(
            "",
            "it is its own descendant: a cycle",
        )));
    }
    Ok(Rig { nodes, order, ..Rig::default() })
}

fn target_count(mesh: &json::Mesh) -> usize {
    mesh.primitives.iter().filter_map(|each| Some(each.targets.as_ref()?.len())).max().unwrap_or(0)
}

/// `targets` has the number of each mesh's morph targets.
fn node(
    root: &Root,
    json: &json::Node,
    exact: &supplement::Node,
    targets: &[usize],
) -> Result<Node, LoadError> {
    let mut weights = Vec::new();
    if let Some(index) = json.mesh {
        let mesh = get(&root.meshes, index, "mesh")?;
        let given = json.weights.iter().chain(&mesh.weights).next().into_iter().flatten();
        weights.extend(
            given
                .map(|&weight| f64::from(weight))
                .chain(std::iter::repeat(0.0))
                .take(targets[index.value()]),
        );
    }
    let matrix = exact.matrix.map(|matrix| DAffine3::from_mat4(DMat4::from_cols_array(&matrix)));
    let (scale, rotation, translation) = matrix.unwrap_or_default().to_scale_rotation_translation();
    Ok(Node {
        parent: None,
        matrix,
        translation: exact.translation.unwrap_or(translation.into()),
        rotation: exact.rotation.unwrap_or(rotation.into()),
        scale: exact.scale.unwrap_or(scale.into()),
        weights,
    })
}

/// The nodes of the `wanted` scene, or else of the file's own choice or its first. A file with no
/// scenes shows all.
pub fn shown(root: &Root, rig: &Rig, wanted: Option<usize>) -> Result<Vec<usize>, LoadError> {
    let wanted =
        wanted.map(|index| Index::new(index.try_into().unwrap_or(u32::MAX))).or(root.scene);
    let mut is_shown = vec![wanted.is_none() && root.scenes.is_empty(); rig.nodes.len()];
    if let Some(index) = wanted.or((!root.scenes.is_empty()).then(|| Index::new(0))) {
        for &node in &get(&root.scenes, index, "scene")?.nodes {
            get(&root.nodes, node, "nodes").map_err(inside("scenes", index.value()))?;
            is_shown[node.value()] = true;
        }
    }
    for &index in &rig.order {
        is_shown[index] |= rig.nodes[index].parent.is_some_and(|parent| is_shown[parent]);
    }
    Ok((0..is_shown.len()).filter(|&index| is_shown[index]).collect())
}

/// The chosen camera among those `shown`, or else the first, with its node.
pub fn camera(
    root: &Root,
    shown: &[usize],
    choice: Option<&Value>,
) -> Result<Option<(usize, ModelCamera)>, LoadError> {
    let (mut cameras, mut names) = (Vec::new(), Vec::new());
    for &node in shown {
        let Some(index) = root.nodes[node].camera else { continue };
        let camera = get(&root.cameras, index, "camera").map_err(inside("nodes", node))?;
        cameras.push((node, index.value(), camera));
        names.push(root.nodes[node].name.as_deref().or(camera.name.as_deref()));
    }
    let chosen = choice.map_or(Ok(Some(0)), |choice| choose(choice, &names, "camera"))?;
    let Some(&(node, index, camera)) = chosen.and_then(|at| cameras.get(at)) else {
        return Ok(None);
    };
    Ok(Some((node, lens(camera).map_err(inside("cameras", index))?)))
}

fn lens(camera: &json::Camera) -> Result<ModelCamera, LoadError> {
    match (known(camera.type_, "type")?, &camera.perspective, &camera.orthographic) {
        (json::camera::Type::Perspective, Some(lens), _) => {
            let (fov_degrees, near, far) = (lens.yfov.to_degrees(), lens.znear, lens.zfar);
            require(
                fov_degrees > 0.0 && fov_degrees < 180.0,
                "perspective.yfov",
                "between 0 and π",
            )?;
            require(near > 0.0, "perspective.znear", "above 0")?;
            require(far.is_none_or(|far| far > near), "perspective.zfar", "beyond znear")?;
            let aspect = lens.aspect_ratio.filter(|&aspect| aspect > 0.0);
            Ok(ModelCamera::Perspective { fov_degrees, aspect, near, far })
        }
        (json::camera::Type::Orthographic, _, Some(lens)) => {
            let extent = [lens.xmag, lens.ymag].map(|half| 2.0 * half.abs());
            require(!extent.contains(&0.0), "orthographic", "of an xmag and a ymag other than 0")?;
            require(lens.zfar > lens.znear.max(0.0), "orthographic.zfar", "beyond znear")?;
            Ok(ModelCamera::Orthographic { extent, near: lens.znear, far: lens.zfar })
        }
        _ => Err(LoadError::new("", "it lacks the object that its `type` names")),
    }
}

/// The lights of `KHR_lights_punctual` on the nodes that are `shown`.
pub fn lights(root: &Root, shown: &[usize]) -> Result<Vec<PunctualLight>, LoadError> {
    let extension = root.extensions.as_ref().and_then(|all| all.khr_lights_punctual.as_ref());
    let lights = extension.map_or(&[][..], |extension| &extension.lights);
    let placed = shown.iter().filter_map(|&node| {
        let index = root.nodes[node].extensions.as_ref()?.khr_lights_punctual.as_ref()?.light;
        let light = get(lights, index, "extensions.KHR_lights_punctual.light");
        let place = inside("extensions.KHR_lights_punctual.lights", index.value());
        Some(
            light
                .map_err(inside("nodes", node))
                .and_then(|light| punctual_light(node, light).map_err(place)),
        )
    });
    placed.collect()
}

fn punctual_light(node: usize, light: &Light) -> Result<PunctualLight, LoadError> {
    require(light.intensity >= 0.0, "intensity", "at least 0")?;
    let kind = match known(light.type_, "type")? {
        LightType::Directional => LightKind::Directional,
        LightType::Point => LightKind::Point,
        LightType::Spot => {
            let angles =
                light.spot.as_ref().map(|spot| [spot.inner_cone_angle, spot.outer_cone_angle]);
            let [inner, outer] = angles.map_or([0.0, 45.0], |angles| angles.map(f32::to_degrees));
            let outer = outer.clamp(0.0, 180.0);
            LightKind::Spot([inner.clamp(0.0, outer), outer])
        }
    };
    let range = light.range.filter(|&range| range > 0.0 && kind != LightKind::Directional);
    Ok(PunctualLight { node, color: light.color.into(), intensity: light.intensity, range, kind })
}
