//! The scene file that shows a model by itself. It is written out as text, so that settings and
//! export treat it as they do any other.

mod framing;
mod lighting;

use toml::Value;

use self::framing::Extent;
use super::{Model, ModelEntry};
use crate::error::LoadError;

/// A scene that has `model` as its entry `name`, with the file's camera and lights or else ours.
pub fn scene_text(name: &str, source: &ModelEntry, model: &mut Model) -> Result<String, LoadError> {
    let extent = Extent::of(model)?;
    let camera = framing::camera(model, &extent);
    let (moving, lighting) = (model.rig.moving(), lighting::choose(model, &extent, &camera));
    let camera_node = model.camera.map(|(node, _)| node).filter(|&node| moving[node]);
    let camera_node = camera_node.map_or(String::new(), |node| format!("camera_node = {node}\n"));
    let carried = lighting.nodes.iter().filter(|&&(_, node)| moving[node]);
    let light_nodes: String =
        carried.map(|(name, node)| format!("light_nodes.{name} = {node}\n")).collect();
    let (file, centre) = (Value::from(&*source.file.to_string_lossy()), source.centre);
    Ok(format!(
        "version = 1\n\
         description = {file}\n\
         target.multisample = false\n\
         background = [0.07, 0.075, 0.085]\n\
         {}\n\
         [camera]\n{}\n\
         [models.{name}]\nfile = {file}\ncentre = {centre}\n{camera_node}{light_nodes}\n\
         [nodes.{name}]\nmodel = \"{name}\"\n",
        lighting.text, camera.text
    ))
}
