//! Animations and skins.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gltf::json::accessor::Type;
use gltf::json::animation::{self as json, Animation, Channel, Interpolation};
use gltf::json::{Accessor, Index};
use texmath::glam::{DAffine3, DVec3, Mat4};
use toml::Value;

use super::accessor::Data;
use super::lookup::{choose, get, inside, known};
use crate::error::{LoadError, require};
use crate::model::Rig;
use crate::model::centre::far_centre;
use crate::model::deform::Skin;
use crate::model::track::{Clip, Curve, Property, Track};

/// The chosen animation. With no choice, the first plays, and so does each later one that moves
/// nothing that is moving already: exporters write one for each object, or one for each action.
pub fn clips(data: &Data, rig: &Rig, choice: Option<&Value>) -> Result<Vec<Clip>, LoadError> {
    let animations = &data.root.animations;
    let names: Vec<_> = animations.iter().map(|animation| animation.name.as_deref()).collect();
    let chosen = choice.map(|choice| choose(choice, &names, "animation")).transpose()?;
    let mut keys = Keys { data, rig, read: HashMap::new() };
    let (mut clips, mut moving) = (Vec::new(), HashSet::new());
    for (index, animation) in animations.iter().enumerate() {
        let nodes = animation.channels.iter().map(|channel| channel.target.node.value());
        let is_free = || !nodes.clone().any(|node| moving.contains(&node));
        if chosen.map_or_else(is_free, |chosen| chosen == Some(index)) {
            clips.push(keys.clip(animation).map_err(inside("animations", index))?);
            moving.extend(nodes);
        }
    }
    Ok(clips)
}

struct Keys<'a> {
    data: &'a Data<'a>,
    rig: &'a Rig,
    /// By accessor. Many tracks share their times.
    read: HashMap<usize, Arc<[f32]>>,
}

impl Keys<'_> {
    fn clip(&mut self, animation: &Animation) -> Result<Clip, LoadError> {
        let mut tracks = Vec::new();
        for (index, channel) in animation.channels.iter().enumerate() {
            let target = self.target(animation, channel).map_err(inside("channels", index))?;
            let (node, sampler) = (channel.target.node.value(), channel.sampler.value());
            let track = self.track(&animation.samplers[sampler], node, target);
            tracks.push(track.map_err(inside("samplers", sampler))?);
        }
        let ends = tracks.iter().filter_map(|track| track.times.last().copied());
        Ok(Clip { duration: ends.fold(0.0, f32::max), tracks })
    }

    fn target(&self, animation: &Animation, channel: &Channel) -> Result<Property, LoadError> {
        get(&animation.samplers, channel.sampler, "sampler")?;
        get(&self.data.root.nodes, channel.target.node, "target.node")?;
        Ok(match known(channel.target.path, "target.path")? {
            json::Property::Translation => Property::Translation,
            json::Property::Rotation => Property::Rotation,
            json::Property::Scale => Property::Scale,
            json::Property::MorphTargetWeights => Property::Weights,
        })
    }

    fn track(
        &mut self,
        sampler: &json::Sampler,
        node: usize,
        property: Property,
    ) -> Result<Track, LoadError> {
        let (curve, rows) = match known(sampler.interpolation, "interpolation")? {
            Interpolation::Step => (Curve::Step, 1),
            Interpolation::Linear => (Curve::Linear, 1),
            Interpolation::CubicSpline => (Curve::Cubic, 3),
        };
        let (shape, width) = match property {
            Property::Translation | Property::Scale => (Type::Vec3, 3),
            Property::Rotation => (Type::Vec4, 4),
            Property::Weights => (Type::Scalar, self.rig.nodes[node].weights.len()),
        };
        let times = self.numbers(sampler.input, "input", Type::Scalar)?;
        require(!times.is_empty() && times.is_sorted(), "input", "times in rising order")?;
        let values = self.numbers(sampler.output, "output", shape)?;
        let (keys, found) = (times.len(), values.len());
        let rule =
            format_args!("{} numbers for each of {keys} times, not {found} in all", rows * width);
        require(found == keys * rows * width || width == 0, "output", rule)?;
        Ok(Track { node, property, curve, times, values })
    }

    fn numbers(
        &mut self,
        index: Index<Accessor>,
        key: &str,
        shape: Type,
    ) -> Result<Arc<[f32]>, LoadError> {
        let accessor = self.data.accessor(index, key, &[shape])?;
        if let Some(numbers) = self.read.get(&index.value()) {
            return Ok(numbers.clone());
        }
        let components = shape.multiplicity();
        self.data.spend(accessor.count * components, key)?;
        let rows = accessor.gather(0..accessor.count as u32, key, |row: [f32; 4]| row)?;
        let numbers = rows.iter().flat_map(|row| &row[..components]).copied().collect();
        Ok(self.read.entry(index.value()).or_insert(numbers).clone())
    }
}

/// Adds to `rig` a node for each.
pub fn skins(data: &Data, rig: &mut Rig) -> Result<Vec<Skin>, LoadError> {
    let (mut skins, pose) = (Vec::new(), rig.pose(0.0));
    for (index, json) in data.root.skins.iter().enumerate() {
        let joints = joints(data, json).map_err(inside("skins", index))?;
        let places = joints
            .iter()
            .map(|&(node, inverse_bind)| (pose.transform(node) * inverse_bind).translation);
        let centre = far_centre(places).unwrap_or(DVec3::ZERO);
        skins.push(Skin { joints, node: rig.add_node(None, DAffine3::from_translation(centre)) });
    }
    Ok(skins)
}

fn joints(data: &Data, json: &gltf::json::Skin) -> Result<Vec<(usize, DAffine3)>, LoadError> {
    const KEY: &str = "inverseBindMatrices";
    let count = json.joints.len();
    let matrices = match json.inverse_bind_matrices {
        None => vec![DAffine3::IDENTITY; count],
        Some(index) => {
            let accessor = data.accessor(index, KEY, &[Type::Mat4])?;
            require(accessor.count >= count, KEY, format_args!("one for each of {count} joints"))?;
            let matrix = |columns| DAffine3::from_mat4(Mat4::from_cols_array(&columns).as_dmat4());
            accessor.gather(0..count as u32, KEY, matrix)?
        }
    };
    let joint =
        |(&node, matrix)| get(&data.root.nodes, node, "joints").map(|_| (node.value(), matrix));
    json.joints.iter().zip(matrices).map(joint).collect()
}
