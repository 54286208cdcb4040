//! Writing glTF files. harness's tests and the `hills` example use this too.

#![allow(dead_code, reason = "each of its users needs only a part")]

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

pub const BYTE: u32 = 5120;
pub const UNSIGNED_BYTE: u32 = 5121;
pub const SHORT: u32 = 5122;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const UNSIGNED_INT: u32 = 5125;
pub const FLOAT: u32 = 5126;

/// The key of the first primitive.
pub const PRIMITIVE: &str = "meshes.0.primitives.0";
pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// A file with one buffer. Keys have dots between their parts, as messages do.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bytes: Vec<u8>,
}

impl Gltf {
    /// One node with one primitive, whose positions are accessor 0.
    pub fn of(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
        });
        Self { json, bytes: Vec::new() }.attribute("POSITION", FLOAT, positions)
    }

    /// The JSON and the binary chunk of a GLB file.
    pub fn from_glb(glb: &[u8]) -> Self {
        let (json, rest) =
            glb[20..].split_at(u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
        Self { json: serde_json::from_slice(json).unwrap(), bytes: rest[8..].to_vec() }
    }

    pub fn triangle() -> Self {
        Self::of(&TRIANGLE)
    }

    /// From −1 to 1 and facing +z, in material 0, with uv from the top left.
    pub fn square() -> Self {
        Self::of(&[[-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0]])
            .attribute("NORMAL", FLOAT, &[[0.0_f32, 0.0, 1.0]; 4])
            .attribute("TEXCOORD_0", FLOAT, &[[0.0_f32, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
            .indices(UNSIGNED_BYTE, &[0_u8, 1, 2, 2, 1, 3])
            .primitive("material", 0)
            .set("materials.0.pbrMetallicRoughness.metallicFactor", 0)
    }

    /// Hills of about this many triangles, under a texture twice as wide as high.
    pub fn hills(triangles: u32, texture_width: u32) -> Self {
        let side = (triangles / 2).isqrt() + 2;
        let place = |at: u32| [at % side, at / side].map(|step| step as f32 / (side - 1) as f32);
        let uvs: Vec<_> = (0..side * side).map(place).collect();
        let position = |&[x, z]: &[f32; 2]| [x, ((x * 20.0).sin() + (z * 20.0).sin()) / 40.0, z];
        let normal = |&[x, z]: &[f32; 2]| [-(x * 20.0).cos(), 2.0, -(z * 20.0).cos()];
        let cells = (0..side * (side - 1)).filter(|at| at % side != side - 1);
        let indices =
            cells.flat_map(|at| [at, at + side, at + 1, at + 1, at + side, at + side + 1]);
        let color = |x: u32, y: u32| [(x ^ y) as u8, (x / 32) as u8, (y / 16) as u8, 255].into();
        Self::of(&uvs.iter().map(position).collect::<Vec<_>>())
            .attribute("NORMAL", FLOAT, &uvs.iter().map(normal).collect::<Vec<_>>())
            .attribute("TEXCOORD_0", FLOAT, &uvs)
            .indices(UNSIGNED_INT, &indices.collect::<Vec<_>>())
            .primitive("material", 0)
            .set("materials.0.pbrMetallicRoughness.metallicFactor", 0)
            .map(
                "pbrMetallicRoughness.baseColorTexture",
                &RgbaImage::from_fn(texture_width, texture_width / 2, color),
            )
    }

    /// The value at `key`, which is made if it is not there.
    pub fn at(&mut self, key: &str) -> &mut Value {
        key.split('.').fold(&mut self.json, |outer, part| match part.parse::<usize>() {
            Err(_) => &mut outer[part],
            Ok(index) => {
                let mut items = outer.as_array_mut().map(std::mem::take).unwrap_or_default();
                items.resize(items.len().max(index + 1), Value::Null);
                *outer = items.into();
                &mut outer[index]
            }
        })
    }

    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        *self.at(key) = value.into();
        self
    }

    pub fn primitive(self, key: &str, value: impl Into<Value>) -> Self {
        self.set(&format!("{PRIMITIVE}.{key}"), value)
    }

    pub fn without(mut self, key: &str, last: &str) -> Self {
        let outer = if key.is_empty() { &mut self.json } else { self.at(key) };
        outer.as_object_mut().unwrap().remove(last).unwrap();
        self
    }

    /// Adds to `list`, and returns the index.
    pub fn push(&mut self, list: &str, value: Value) -> usize {
        let index = self.at(list).as_array().map_or(0, Vec::len);
        *self.at(&format!("{list}.{index}")) = value;
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        *self.at("buffers.0.byteLength") = self.bytes.len().into();
        self.push("bufferViews", view)
    }

    /// Puts at `key` the index of a new accessor of `items`, with components of this `kind`.
    pub fn accessor<T: bytemuck::Pod>(mut self, key: &str, kind: u32, items: &[T]) -> Self {
        let width = [1, 1, 2, 2, 4, 4, 4][(kind - BYTE) as usize];
        let shape =
            ["SCALAR", "VEC2", "VEC3", "VEC4"].get(size_of::<T>() / width - 1).unwrap_or(&"MAT4");
        let view = self.view(bytemuck::cast_slice(items));
        let json = json!({ "bufferView": view, "componentType": kind, "type": shape, "count": items.len() });
        let index = self.push("accessors", json);
        self.set(key, index)
    }

    /// Marks the last accessor as normalized.
    pub fn normalized(self) -> Self {
        let last = self.json["accessors"].as_array().unwrap().len() - 1;
        self.set(&format!("accessors.{last}.normalized"), true)
    }

    pub fn attribute<T: bytemuck::Pod>(self, name: &str, kind: u32, items: &[T]) -> Self {
        self.accessor(&format!("{PRIMITIVE}.attributes.{name}"), kind, items)
    }

    pub fn indices<T: bytemuck::Pod>(self, kind: u32, items: &[T]) -> Self {
        self.accessor(&format!("{PRIMITIVE}.indices"), kind, items)
    }

    /// Gives material 0 a new texture at `key`.
    pub fn map(mut self, key: &str, image: &RgbaImage) -> Self {
        let view = self.view(&png(image));
        let image = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        let texture = self.push("textures", json!({ "source": image }));
        self.set(&format!("materials.0.{key}.index"), texture)
    }

    /// Adds a channel to animation 0.
    pub fn animate<T: bytemuck::Pod>(
        mut self,
        node: usize,
        path: &str,
        times: &[f32],
        values: &[T],
    ) -> Self {
        let sampler = self.push("animations.0.samplers", json!({}));
        let channel = json!({ "sampler": sampler, "target": { "node": node, "path": path } });
        self.push("animations.0.channels", channel);
        self.accessor(&format!("animations.0.samplers.{sampler}.input"), FLOAT, times).accessor(
            &format!("animations.0.samplers.{sampler}.output"),
            FLOAT,
            values,
        )
    }

    /// Skins the first three vertices: the second to node 2, and the others to its parent, node 1.
    pub fn skinned(self) -> Self {
        let count = self.json["accessors"][0]["count"].as_u64().unwrap() as usize;
        let joints: Vec<_> = (0..count).map(|vertex| [u8::from(vertex == 1), 0, 0, 0]).collect();
        let unbind =
            |x| [1.0_f32, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, 0.0, 0.0, 1.0];
        self.attribute("JOINTS_0", UNSIGNED_BYTE, &joints)
            .attribute("WEIGHTS_0", FLOAT, &vec![[1.0_f32, 0.0, 0.0, 0.0]; count])
            .set("nodes.0.skin", 0)
            .set("nodes.1", json!({ "children": [2] }))
            .set("nodes.2", json!({ "translation": [0.5, 0, 0] }))
            .set("scenes.0.nodes", [0, 1])
            .set("skins.0.joints", [1, 2])
            .accessor("skins.0.inverseBindMatrices", FLOAT, &[unbind(0.0), unbind(-0.5)])
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (length, binary) = (28 + json.len() + self.bytes.len(), word(self.bytes.len()));
        let header = [*b"glTF", word(2), word(length), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &binary, b"BIN\0", &self.bytes].concat()
    }

    /// As a `.gltf` file whose buffer has this `uri`.
    pub fn text(&self, uri: &str) -> Vec<u8> {
        format!("{:#}", self.clone().set("buffers.0.uri", uri).json).into_bytes()
    }

    pub fn embedded(&self) -> Vec<u8> {
        self.text(&format!(
            "data:application/gltf-buffer;base64,{}",
            BASE64_STANDARD.encode(&self.bytes)
        ))
    }
}

pub fn png(image: &RgbaImage) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

/// One row of these pixels.
pub fn row(pixels: &[[u8; 4]]) -> RgbaImage {
    RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap()
}
