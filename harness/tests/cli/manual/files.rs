//! The files that the manual shows, and those that it takes its reader to have.

use std::os::unix::fs::symlink;
use std::process::Command;
use std::sync::LazyLock;

use harness::Profile;
use image::{Rgba, Rgba32FImage, RgbaImage, imageops};

use super::ROOT;
use super::commands::Shell;
use crate::gltf_file::Gltf;
use crate::support::{Folder, run, scene_text};

const SHADER: &str = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(uv, 0.0, 1.0); }";

/// A frame of `koch`.
static PICTURE: LazyLock<RgbaImage> = LazyLock::new(|| {
    let folder = Folder::new();
    folder.run("render koch --size 160x90 -o frame.png", 0);
    folder.picture("frame.png")
});

pub fn provide(folder: &Folder) {
    let walk =
        |model: Gltf| model.animate(0, "translation", &[0.0, 1.0], &[[0.0_f32; 3], [0.1; 3]]);
    let model = walk(Gltf::square()).set("animations.0.name", "Run").glb();
    for name in ["model.glb", "fox.glb", "models/fox.glb", "animals/fox.glb"] {
        folder.write(name, &model);
    }
    folder.write("effect.wgsl", SHADER);
    for name in ["my.toml", "lobby.toml"] {
        folder.write(name, scene_text("checker"));
    }
    PICTURE.save(folder.path("mine.png")).unwrap();
    imageops::flip_vertical(&*PICTURE).save(folder.path("flipped.png")).unwrap();
    let map = RgbaImage::from_fn(16, 8, |x, y| Rgba([16 * x as u8, 32 * y as u8, 99, 255]));
    map.save(folder.path("photo.png")).unwrap();
    map.save(folder.path("mola.png")).unwrap();
    image::DynamicImage::from(map).into_rgb8().save(folder.path("mars.jpg")).unwrap();
    Rgba32FImage::from_pixel(4, 2, Rgba([1.0; 4])).save(folder.path("meadow.exr")).unwrap();
    folder.write("ct.raw", vec![0; 64 * 64 * 30 * 2]);
    std::fs::create_dir(folder.path("harness")).unwrap();
    symlink(format!("{ROOT}/harness/examples"), folder.path("harness/examples")).unwrap();
}

/// Saves a block as its `file`, for the page's commands to use. One with no name is loaded by itself.
pub fn try_out(shell: &Shell, language: &str, text: &str, file: Option<&str>) {
    let folder = &shell.folder;
    match (language, file) {
        (_, Some(file)) => folder.write(file, text),
        ("toml", _) if text.contains("[profile.") => try_manifest(text),
        ("toml", _) => {
            let version = if text.starts_with("version") { "" } else { "version = 1\n" };
            folder.write("shown.toml", format!("{version}{text}"));
            shell.run("harness render shown.toml --size 32x18 -o shown.png");
        }
        ("json", _) => {
            folder.write("shown.json", text);
            Profile::load(folder.path("shown.json")).unwrap();
        }
        _ => panic!("say what to save this as:\n{text}"),
    }
}

/// Cargo must take it as part of a package's manifest, with no warning.
fn try_manifest(text: &str) {
    let folder = Folder::new();
    symlink(ROOT, folder.path("texmath")).unwrap();
    folder.write("mine/src/lib.rs", "");
    folder.write("mine/Cargo.toml", format!("[package]\nname = 'mine'\nedition = '2024'\n{text}"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .current_dir(folder.path("mine"));
    assert_eq!(run(&mut cargo, 0).stderr, "");
}
