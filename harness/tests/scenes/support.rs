use std::path::Path;
use std::sync::LazyLock;

use assets::{DrawList, Scene, Setting};
use cpuraster::Frame;
use gpurender::Gpu;
use harness::{Cpu, Profile, Shot};
use texmath::glam::{UVec2, Vec2, Vec3, vec2};

/// Half of the largest step between two 8-bit sRGB values, in linear light, for a frame's rounding
/// and as much again for a texture's.
pub const ROUNDING: f32 = 0.009;

pub static ADAPTER: LazyLock<(Gpu, Profile)> = LazyLock::new(|| {
    let gpu = Gpu::open(None).unwrap();
    let profile = Profile::probe(&gpu).unwrap();
    (gpu, profile)
});

/// A CPU frame, and the cameras that it was drawn with.
pub struct Picture {
    pub frame: Frame,
    list: DrawList,
}

pub fn settings(texts: &[&str]) -> Vec<Setting> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

/// A built-in scene at 640x360 and time 0.
pub fn picture(name: &str, changes: &[&str]) -> Picture {
    Picture::new(&Scene::load(name, &settings(changes)).unwrap(), [640, 360], 0.0)
}

/// A white square from −1 to 1 that fills a frame of 65x65, with `changes` to its material `m`
/// and to all else.
pub fn square(changes: &[&str]) -> Picture {
    Picture::new(&square_scene(changes), [65, 65], 0.0)
}

pub fn square_scene(changes: &[&str]) -> Scene {
    let text = r#"
        version = 1
        camera = { projection = "orthographic", position = [0, 0, 5], near = 1, far = 9 }
        meshes.square = { type = "plane", facing = "z", size = [2, 2] }
        materials.m.type = "surface"
        nodes.square = { mesh = "square", material = "m" }
    "#;
    Scene::from_toml("square", text, Path::new(""), &settings(changes)).unwrap()
}

impl Picture {
    pub fn new(scene: &Scene, size: [u32; 2], seconds: f64) -> Self {
        let shot = Shot::new(scene, size.into(), seconds).unwrap();
        Self { frame: Cpu::default().render(&shot), list: shot.draw_list() }
    }

    pub fn pixel(&self, x: u32, y: u32) -> Vec3 {
        self.frame.color(UVec2::new(x, y)).truncate()
    }

    /// The pixel where the camera sees `point`.
    pub fn locate(&self, point: impl Into<Vec3>) -> UVec2 {
        let device = self.list.views[0].clip_from_world.project_point3(point.into());
        ((vec2(device.x, -device.y) + Vec2::ONE) / 2.0 * self.frame.size().as_vec2()).as_uvec2()
    }

    /// The colour where the camera sees `point`.
    pub fn at(&self, point: impl Into<Vec3>) -> Vec3 {
        self.frame.color(self.locate(point)).truncate()
    }

    /// The colours of a rectangle, row by row.
    pub fn region(&self, xs: std::ops::Range<u32>, ys: std::ops::Range<u32>) -> Vec<Vec3> {
        ys.flat_map(|y| xs.clone().map(move |x| self.pixel(x, y))).collect()
    }

    pub fn all(&self) -> Vec<Vec3> {
        self.region(0..self.frame.size().x, 0..self.frame.size().y)
    }
}

#[track_caller]
pub fn assert_color(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, ROUNDING), "{found}, not {expected}");
}

pub fn mean(colors: &[Vec3]) -> Vec3 {
    colors.iter().sum::<Vec3>() / colors.len() as f32
}

/// The mean over all pixels of the largest difference in a channel.
pub fn difference(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs().max_element()).sum::<f32>() / a.len() as f32
}

pub fn distinct(colors: &[Vec3]) -> usize {
    let bits = colors.iter().map(|color| color.to_array().map(f32::to_bits));
    bits.collect::<std::collections::HashSet<_>>().len()
}
