//! A random scene: cameras, lights, meshes, textures of every format, samplers, materials and targets.

use std::path::Path;

use assets::{Scene, SceneError};
use harness_judge::Anisotropy;
use serde_json::{Value, json};
use texmath::glam::{UVec2, Vec3};

use super::dice::Dice;
use crate::support::ADAPTER;

pub const SHADER_FILE: &str = "random.wgsl";

const FORMATS: [&str; 14] = [
    "r8",
    "rg8",
    "rgb8",
    "rgba8",
    "gray8",
    "gray-alpha8",
    "alpha8",
    "rgb8-srgb",
    "rgba8-srgb",
    "gray8-srgb",
    "gray-alpha8-srgb",
    "r16-float",
    "rg16-float",
    "rgba16-float",
];

#[derive(Clone)]
pub struct Recipe {
    pub text: String,
    /// The text of its [`SHADER_FILE`], if it has one.
    pub shader: Option<String>,
    pub size: UVec2,
    pub seconds: f64,
}

/// Where a driver's anisotropic filter is wrong. That raises a true alarm, so the scenes keep out of it.
#[derive(Clone, Copy)]
pub struct DriverFaults {
    /// With explicit gradients.
    pub gradients: bool,
    /// In a texture that is mirrored, or whose sides are not powers of two.
    pub addressing: bool,
}

impl DriverFaults {
    pub fn of_adapter() -> Self {
        let (gpu, profile) = &*ADAPTER;
        Self {
            gradients: gpu.info.name.contains("llvmpipe"),
            addressing: profile.precision.anisotropy == Anisotropy::Ellipse,
        }
    }
}

impl Recipe {
    pub fn new(seed: u64, faults: DriverFaults) -> Self {
        let dice = &mut Dice(fastrand::Rng::with_seed(seed));
        let mut maps = Maps { textures: json!({}), samplers: json!({}), faults };
        let mut file = json!({
            "version": 1,
            "background": dice.color(),
            "ambient": dice.numbers::<3>(0.0, 0.3),
            "target": { "multisample": dice.chance(0.25), "float16": dice.chance(0.2) },
            "camera": camera(dice),
        });
        for index in 0..dice.whole(1..=3) {
            file["lights"][format!("light{index}")] = light(dice);
        }
        for index in 0..dice.whole(1..=3) {
            let name = format!("thing{index}");
            file["meshes"][&name] = mesh(dice);
            file["materials"][&name] = material(dice, &mut maps);
            file["nodes"][&name] = node(dice, &name);
        }
        if dice.chance(0.25) {
            (file["sky"], file["materials"]["sky"]) = (json!("sky"), sky(dice, &mut maps));
        }
        (file["textures"], file["samplers"]) = (maps.textures, maps.samplers);

        let longest = dice.pick(&[8, 200, 200, 300, 300, 500]);
        Self {
            text: toml::to_string(&file).unwrap(),
            shader: None,
            size: UVec2::new(dice.whole(longest / 8..=longest), dice.whole(longest / 8..=longest)),
            seconds: dice.whole(0..=1000).into(),
        }
    }

    pub fn load(&self) -> Result<Scene, SceneError> {
        Scene::load(&self.write(tempfile::tempdir().unwrap().path()), &[])
    }

    /// Keeps its files in a folder of this `name`, and gives the scene file's path.
    pub fn save(&self, name: &str) -> String {
        self.write(&Path::new(env!("CARGO_TARGET_TMPDIR")).join(name))
    }

    fn write(&self, folder: &Path) -> String {
        std::fs::create_dir_all(folder).unwrap();
        self.shader.iter().for_each(|text| std::fs::write(folder.join(SHADER_FILE), text).unwrap());
        std::fs::write(folder.join("random.toml"), &self.text).unwrap();
        folder.join("random.toml").display().to_string()
    }
}

fn camera(dice: &mut Dice) -> Value {
    let distance = dice.scale(0.5, 8.0);
    let near = distance * dice.scale(0.002, 0.9);
    json!({
        "position": (dice.direction() * distance).to_array(),
        "target": dice.numbers::<3>(-0.2, 0.2),
        "up": dice.direction().to_array(),
        "projection": if dice.chance(0.2) { "orthographic" } else { "perspective" },
        "extent": dice.numbers::<2>(0.5, 5.0),
        "fov_degrees": dice.number(10.0, 120.0),
        "near": near,
        "far": distance * dice.scale(1.1, 1000.0),
    })
}

fn light(dice: &mut Dice) -> Value {
    let place = (dice.direction() * dice.number(1.0, 5.0)).to_array();
    let mut light = match dice.whole(0..=2) {
        0 => json!({ "type": "directional", "to_light": place }),
        1 => json!({ "type": "point", "position": place, "radius": dice.scale(1.0, 10.0) }),
        _ => json!({ "type": "spot", "position": place, "radius": dice.scale(1.0, 10.0) }),
    };
    (light["color"], light["intensity"]) = (json!(dice.color()), json!(dice.scale(0.3, 4.0)));
    light
}

fn node(dice: &mut Dice, name: &str) -> Value {
    let mirror = if dice.chance(0.15) { Vec3::new(-1.0, 1.0, 1.0) } else { Vec3::ONE };
    json!({
        "mesh": name,
        "material": name,
        "translation": dice.numbers::<3>(-0.6, 0.6),
        "scale": (Vec3::from(dice.numbers(0.4, 1.5)) * mirror).to_array(),
        "rotation": { "axis": dice.direction().to_array(), "degrees_per_second": dice.number(0.0, 90.0) },
    })
}

fn mesh(dice: &mut Dice) -> Value {
    match dice.whole(0..=6) {
        0 | 1 => json!({ "type": "sphere", "tessellation": dice.scale(3.0, 100.0) as u32 }),
        2 | 3 => json!({
            "type": "plane",
            "size": [dice.scale(1.0, 100.0), dice.scale(1.0, 100.0)],
            "divisions": dice.scale(1.0, 40.0) as u32,
            "uv_min": dice.numbers::<2>(-3.0, 0.0),
            "uv_max": [dice.scale(0.5, 30.0), dice.scale(0.5, 30.0)],
        }),
        4 => {
            json!({ "type": "cube", "size": dice.numbers::<3>(0.5, 6.0), "inside": dice.chance(0.4) })
        }
        5 => json!({ "type": "cylinder", "segments": dice.whole(3..=200) }),
        _ => soup(dice),
    }
}

/// Triangles of every size and shape, some of which share corners.
fn soup(dice: &mut Dice) -> Value {
    let count = dice.whole(3..=60);
    let mut place = Vec3::ZERO;
    let positions = dice.list(count, |dice| {
        place = place * 0.8 + dice.direction() * dice.scale(0.02, 3.0);
        place.to_array()
    });
    json!({
        "type": "list",
        "positions": positions,
        "normals": dice.list(count, |dice| dice.direction().to_array()),
        "uvs": dice.list(count, |dice| dice.numbers::<2>(-1.0, 2.0)),
        "colors": dice.list(count, Dice::color),
        "triangles": (0..count - 2).map(|first| [first, first + 1, first + 2]).collect::<Vec<_>>(),
    })
}

fn material(dice: &mut Dice, maps: &mut Maps) -> Value {
    let mut material = match dice.whole(0..=12) {
        10.. => pbr(dice, maps),
        0..=5 => surface(dice, maps),
        6..=8 => {
            let interpolation = dice.pick(&["perspective", "perspective", "affine", "flat"]);
            json!({ "type": "unlit", "interpolation": interpolation })
        }
        _ => return water(dice, maps),
    };
    material["color"] = json!(dice.color());
    dice.maybe(0.8, &mut material, "color_map", |dice| maps.flat(dice));
    dice.maybe(0.25, &mut material, "opacity", |dice| dice.number(0.1, 0.9));
    let odds = if material["type"] == "pbr" { 0.0 } else { 0.3 };
    dice.maybe(odds, &mut material, "combine", |dice| {
        dice.pick(&["replace", "decal", "composite"])
    });

    let mut raster = json!({ "cull": dice.pick(&["back", "none", "none", "front"]) });
    dice.maybe(0.15, &mut raster, "mode", |dice| dice.pick(&["wireframe", "wireframe", "points"]));
    dice.maybe(0.15, &mut raster, "depth_compare", |dice| dice.pick(&["less-equal", "always"]));
    dice.maybe(0.1, &mut raster, "depth_write", |dice| dice.chance(0.5));
    dice.maybe(0.05, &mut raster, "depth_bits", |dice| dice.whole(6..=24));
    dice.maybe(0.1, &mut raster, "alpha_cutoff", |dice| dice.number(0.1, 0.7));
    material["raster"] = raster;
    material
}

fn surface(dice: &mut Dice, maps: &mut Maps) -> Value {
    let mut surface = json!({
        "type": "surface",
        "specular": dice.color(),
        "shininess": dice.scale(1.0, 300.0),
        "vertex_colors": dice.chance(0.2),
        "separate_specular": dice.chance(0.7),
    });
    for key in ["specular_map", "opacity_map", "light_map"] {
        dice.maybe(0.1, &mut surface, key, |dice| maps.flat(dice));
    }
    if dice.chance(0.25) {
        surface["shading"] = json!(dice.pick(&["gouraud", "flat"]));
        return surface;
    }
    dice.maybe(0.4, &mut surface, "normal_map", |dice| maps.normals(dice));
    dice.maybe(0.4, &mut surface, "frame", |dice| dice.pick(&["derivative", "tangent-space"]));
    dice.maybe(0.1, &mut surface, "displacement", |dice| {
        json!({ "map": maps.flat(dice), "height_scale": dice.number(0.0, 0.2), "level": dice.number(0.0, 2.0) })
    });
    surface
}

fn pbr(dice: &mut Dice, maps: &mut Maps) -> Value {
    let mut pbr = json!({
        "type": "pbr",
        "metallic": dice.number(-0.5, 1.5).clamp(0.0, 1.0),
        "roughness": dice.scale(0.02, 1.0),
        "emissive": dice.numbers::<3>(0.0, 0.1),
        "vertex_colors": dice.chance(0.2),
    });
    for key in ["roughness_map", "occlusion_map", "emissive_map"] {
        dice.maybe(0.25, &mut pbr, key, |dice| maps.flat(dice));
    }
    dice.maybe(0.5, &mut pbr, "normal_map", |dice| maps.normals(dice));
    pbr
}

fn water(dice: &mut Dice, maps: &mut Maps) -> Value {
    let noise = json!({
        "type": "noise",
        "size": dice.list(3, |dice| dice.pick(&[8, 16, 24, 32])),
        "cell": 4,
        "format": dice.pick(&["r8", "r16-float"]),
    });
    json!({
        "type": "water",
        "sky_map": maps.cube(dice),
        "noise_map": maps.add(dice, noise, false),
        "color": dice.color(),
        "strength": dice.scale(0.05, 1.0),
        "reflectance": dice.number(0.0, 1.0),
    })
}

fn sky(dice: &mut Dice, maps: &mut Maps) -> Value {
    match dice.chance(0.5) {
        true => json!({ "type": "sky", "sky_map": maps.cube(dice) }),
        false => {
            let is_anisotropic = dice.chance(0.15) && !maps.faults.gradients;
            json!({ "type": "sky", "color_map": maps.image(dice, is_anisotropic) })
        }
    }
}

/// The textures and samplers so far. Each map has one of each to itself.
struct Maps {
    textures: Value,
    samplers: Value,
    faults: DriverFaults,
}

impl Maps {
    fn flat(&mut self, dice: &mut Dice) -> Value {
        let is_anisotropic = dice.chance(0.15);
        self.image(dice, is_anisotropic)
    }

    fn image(&mut self, dice: &mut Dice, is_anisotropic: bool) -> Value {
        let [width, height] = [(); 2].map(|()| self.side(dice, is_anisotropic));
        let format = dice.pick(&FORMATS);
        let texture = match dice.whole(0..=3) {
            0 => {
                json!({ "type": "checker", "size": width, "squares": dice.whole(1..=8).min(width) })
            }
            1 => {
                json!({ "type": "noise", "size": [width, height], "cell": dice.whole(1..=8), "format": format })
            }
            _ => {
                let row =
                    |dice: &mut Dice| dice.list(width.min(32), |dice| dice.numbers::<4>(0.0, 1.0));
                json!({ "type": "texels", "rows": dice.list(height.min(32), row), "format": format })
            }
        };
        self.add(dice, texture, is_anisotropic)
    }

    fn normals(&mut self, dice: &mut Dice) -> Value {
        let (name, size) = (self.next_name(), [(); 2].map(|()| self.side(dice, false).max(8)));
        self.textures[&name] =
            json!({ "type": "noise", "size": size, "cell": 4, "format": "r16-float" });
        let texture =
            json!({ "type": "normals", "heights": name, "height_scale": dice.scale(0.002, 0.1) });
        self.add(dice, texture, false)
    }

    fn cube(&mut self, dice: &mut Dice) -> Value {
        let texture =
            json!({ "type": "landscape", "side": dice.whole(2..=70), "seed": dice.whole(0..=99) });
        self.add(dice, texture, false)
    }

    fn side(&self, dice: &mut Dice, is_anisotropic: bool) -> u32 {
        let side = dice.scale(1.0, 300.0) as u32;
        let is_round = dice.chance(0.5) || is_anisotropic && self.faults.addressing;
        if is_round { side.next_power_of_two() } else { side }
    }

    fn next_name(&self) -> String {
        format!("map{}", self.textures.as_object().unwrap().len())
    }

    fn add(&mut self, dice: &mut Dice, texture: Value, is_anisotropic: bool) -> Value {
        let (name, mut sampler) = (self.next_name(), json!({}));
        let mirror = if is_anisotropic && self.faults.addressing { "repeat" } else { "mirror" };
        for key in ["address_u", "address_v", "address_w"] {
            sampler[key] = json!(dice.pick(&["repeat", "repeat", "clamp", mirror]));
        }
        if is_anisotropic {
            sampler["anisotropy"] = json!(dice.pick(&[2, 4, 8, 16]));
        } else {
            for key in ["mag_filter", "min_filter", "mip_filter"] {
                dice.maybe(0.3, &mut sampler, key, |_| "nearest");
            }
            dice.maybe(0.1, &mut sampler, "mips", |_| false);
            if sampler.get("mips").is_none() {
                dice.maybe(0.1, &mut sampler, "lod_min", |dice| dice.number(0.0, 2.0));
                dice.maybe(0.1, &mut sampler, "lod_max", |dice| dice.number(2.0, 5.0));
            }
        }
        (self.textures[&name], self.samplers[&name]) = (texture, sampler);
        let mut map = json!({ "texture": name, "sampler": name });
        dice.maybe(0.3, &mut map, "scale", |dice| [dice.scale(0.2, 8.0), dice.scale(0.2, 8.0)]);
        map
    }
}
