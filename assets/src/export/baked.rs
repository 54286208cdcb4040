//! All that is needed to draw one frame, as JSON, raw arrays and pictures.

use std::io::Cursor;

use bytemuck::{Pod, cast_slice};
use image::{DynamicImage, ImageFormat};
use serde_json::{Map, Value, json};

use super::paths::Files;
use crate::material::{Material, Slot};
use crate::texture::dimension_name;
use crate::{DrawList, Mesh, Scene, Texture};

/// The file that names all the others.
pub const INDEX: &str = "frame.json";
/// Keys may be added without a new version.
const VERSION: u32 = 1;

pub fn files(scene: &Scene, list: &DrawList) -> Files {
    let mut baker = Baker(Files::new());
    let meshes: Value =
        (0..scene.meshes().len()).map(|index| baker.mesh(index, scene.mesh(list, index))).collect();
    let textures: Map<_, _> = (scene.textures().enumerate())
        .map(|(index, (name, texture))| (name.to_owned(), baker.texture(index, name, texture)))
        .collect();
    let materials: Value =
        scene.materials().iter().map(|each| material(scene, list, each)).collect();

    let DrawList {
        seconds,
        size,
        views,
        background,
        clear_depth,
        ambient,
        ground,
        lights,
        instances,
        draws,
        posed: _,
    } = list;
    let frame = json!({
        "version": VERSION,
        "seconds": seconds,
        "width": size.x,
        "height": size.y,
        "target": scene.target(),
        "background": background,
        "clear_depth": clear_depth,
        "ambient": ambient,
        "ground": ground,
        "views": views,
        "lights": lights,
        "meshes": meshes,
        "textures": textures,
        "materials": materials,
        "instances": baker.array("instances.f32".into(), instances),
        "draws": draws,
    });
    baker.add(INDEX.into(), format!("{frame:#}\n").into_bytes());
    baker.0
}

/// Its own values, and what the names among them stand for.
fn material(scene: &Scene, list: &DrawList, material: &Material) -> Value {
    let map = |slot: Slot| {
        let (map, bound) = material.map(slot).zip(scene.bind(material, slot))?;
        Some((
            slot.name(),
            json!({ "texture": map.texture, "sampler": bound.sampler, "scale": bound.scale }),
        ))
    };
    let lighting = scene.lighting(material);
    let lights = (0..list.lights.len()).filter(|index| lighting.shining >> index & 1 == 1);
    let mut entry = json!(material);
    entry["maps"] = Slot::ALL.into_iter().filter_map(map).collect::<Map<_, _>>().into();
    entry["lights"] = lights.collect();
    entry["sun"] = lighting.sun.into();
    entry
}

/// Each method adds files, and returns the part of the index that names them.
struct Baker(Files);

impl Baker {
    fn mesh(&mut self, index: usize, mesh: &Mesh) -> Value {
        let Mesh {
            positions,
            normals,
            tangents,
            uvs,
            height_uvs,
            second_uvs,
            colors,
            centres,
            primitives,
        } = mesh;
        let path = |name| format!("meshes/{index}/{name}");
        json!({
            "vertex_count": positions.len(),
            "corners": primitives.corners(),
            "indices": self.array(path("indices.u32"), primitives.indices()),
            "positions": self.array(path("positions.f32"), positions),
            "normals": self.array(path("normals.f32"), normals),
            "tangents": self.array(path("tangents.f32"), tangents),
            "uvs": self.array(path("uvs.f32"), uvs),
            "height_uvs": self.array(path("height_uvs.f32"), height_uvs),
            "second_uvs": self.array(path("second_uvs.f32"), second_uvs),
            "colors": self.array(path("colors.f32"), colors),
            "centres": self.array(path("centres.f32"), centres),
        })
    }

    fn texture(&mut self, index: usize, name: &str, texture: &Texture) -> Value {
        // A name may hold anything, so only its plain letters go in a path.
        let label: String = name.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        let texture = texture.decoded();
        let levels = (0..texture.level_count()).map(|level| {
            let file = self
                .picture(format!("textures/{index}-{label}/{level}"), &texture.level_image(level));
            json!({ "size": texture.level_extent(level), "file": file })
        });
        let shape = dimension_name(texture.dimension());
        json!({ "shape": shape, "format": texture.format(), "levels": levels.collect::<Value>() })
    }

    fn picture(&mut self, stem: String, image: &DynamicImage) -> Value {
        let format =
            if image.as_rgba32f().is_some() { ImageFormat::OpenExr } else { ImageFormat::Png };
        let mut file = Cursor::new(Vec::new());
        image.write_to(&mut file, format).expect("the format can hold the image");
        self.add(format!("{stem}.{}", format.extensions_str()[0]), file.into_inner())
    }

    /// `items` are made of 32-bit numbers.
    fn array<T: Pod>(&mut self, path: String, items: &[T]) -> Value {
        let words: &[u32] = cast_slice(items);
        self.add(path, words.iter().flat_map(|word| word.to_le_bytes()).collect())
    }

    fn add(&mut self, path: String, bytes: Vec<u8>) -> Value {
        self.0.insert(path.clone().into(), bytes.into());
        path.into()
    }
}
