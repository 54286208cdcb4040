//! From a file's bytes to its JSON.

use std::collections::BTreeSet;

use gltf::json::Root;
use serde_json::{Value, json};

use super::buffers::Bytes;
use super::supplement::Supplement;
use crate::deserialize;
use crate::error::{LoadError, require};
use crate::folder::text;
use crate::model::reader::Reader;

const SUPPORTED: [&str; 12] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// The JSON, and the binary chunk if it is a GLB that has one.
pub fn parse<'a>(
    bytes: &'a [u8],
    reader: &mut Reader,
) -> Result<(Root, Supplement, Option<Bytes<'a>>), LoadError> {
    let (json, blob) =
        if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes.into(), None) };
    let mut json: Value = serde_json::from_str(&text(&json)).map_err(|error| {
        let cause = if error.is_eof() { "it is truncated" } else { "it is not valid JSON" };
        LoadError::new("", format_args!("{cause}: {error}"))
    })?;
    check_version(&json)?;

    let mut used = names(&json["extensionsUsed"]);
    tidy(&mut json, &mut used)?;
    let is_unsupported = |name: &String| !SUPPORTED.contains(&name.as_str());
    let lacking: Vec<_> =
        names(&json["extensionsRequired"]).into_iter().filter(is_unsupported).collect();
    if !lacking.is_empty() {
        let (lacking, supported) = (lacking.join(", "), SUPPORTED.join(", "));
        let message = format_args!(
            "the model cannot be drawn without {lacking}, which this release does not read. Export it \
             again without that. The extensions that are read are {supported}"
        );
        return Err(LoadError::new("extensionsRequired", message));
    }
    for name in used.into_iter().filter(is_unsupported) {
        reader.warn(format_args!("the extension {name} is ignored"));
    }

    fill_in(&mut json);
    Ok((deserialize::from_value(&json)?, deserialize::from_value(&json)?, blob))
}

fn chunks(bytes: &[u8]) -> Result<(Bytes<'_>, Option<Bytes<'_>>), LoadError> {
    const HEADER: usize = 12;
    let stated = bytes.as_chunks().0.get(2).map_or(0, |&word| u32::from_le_bytes(word) as usize);
    let Some(whole) = bytes.get(..stated.max(HEADER)) else {
        let (found, wanted) = (bytes.len(), stated.max(HEADER));
        return Err(LoadError::new(
            "",
            format!("it is truncated: it has {found} bytes of {wanted}"),
        ));
    };
    require(stated >= HEADER, "the header's length", format_args!("at least 12, not {stated}"))?;
    let glb = gltf::Glb::from_slice(whole).map_err(|error| {
        LoadError::new("", format_args!("it is not a valid GLB 2 file: {error}"))
    })?;
    Ok((glb.json, glb.bin))
}

fn check_version(json: &Value) -> Result<(), LoadError> {
    let Some(version) = json["asset"]["version"].as_str() else {
        return Err(LoadError::new("asset.version", "it has none, so this is not a glTF file"));
    };
    require(version.starts_with('2'), "asset.version", format_args!("2.0, not {version}"))?;
    let least = json["asset"]["minVersion"].as_str().unwrap_or("2.0");
    require(least == "2.0", "asset.minVersion", format_args!("2.0, not {least}"))
}

fn names(list: &Value) -> BTreeSet<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from).collect()
}

/// Drops what is never read, takes 3.0 for 3 as the specification asks, and notes each extension.
fn tidy(value: &mut Value, used: &mut BTreeSet<String>) -> Result<(), LoadError> {
    match value {
        Value::Number(number) if number.is_f64() => {
            let number = number.as_f64().unwrap_or_default();
            require((number as f32).is_finite(), "", "within the range of 32-bit floats")?;
            if f64::from(number as u32) == number {
                *value = (number as u32).into();
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                tidy(item, used).map_err(|problem| problem.inside(&[&index.to_string()]))?;
            }
        }
        Value::Object(object) => {
            object.retain(|key, _| !matches!(key.as_str(), "extras" | "min" | "max"));
            if let Some(Value::Object(extensions)) = object.get_mut("extensions") {
                used.extend(extensions.keys().cloned());
                extensions.retain(|name, _| SUPPORTED.contains(&name.as_str()));
            }
            for (key, item) in object {
                tidy(item, used).map_err(|problem| problem.inside(&[key]))?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Mends two valid things that the `gltf` crate refuses: a scene with no `nodes`, and a channel with
/// no node, which only an extension gives a meaning.
fn fill_in(json: &mut Value) {
    fn entries<'a>(json: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
        json.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
    }
    for scene in entries(json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for animation in entries(json, "animations") {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
}
