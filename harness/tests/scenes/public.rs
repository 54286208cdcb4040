//! Other people's models and images, which are not part of the project. They are read from the folder
//! that `SAMPLE_FILES` names, or else from `shared/public` beside the workspace.

use std::io::Write;
use std::path::{Path, PathBuf};

use assets::{Texture, scenes_in};
use harness::{Adapter, Check};
use texmath::glam::{Vec2, Vec4};
use texmath::{Filter, Sampler};

use crate::support::square_scene;

/// The folder, or else a note that the test harness does not capture.
fn folder(test: &str) -> Option<PathBuf> {
    let named = std::env::var_os("SAMPLE_FILES").map(PathBuf::from);
    let folder =
        named.clone().unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/public"));
    if !folder.is_dir() {
        assert!(named.is_none(), "SAMPLE_FILES is {}, which is not a folder", folder.display());
        let note = format!("SKIPPED {test}: there are no samples; set SAMPLE_FILES\n");
        std::io::stderr().write_all(note.as_bytes()).unwrap();
    }
    folder.is_dir().then_some(folder)
}

fn images_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| match path.is_dir() {
        true => images_in(&path),
        false => image::ImageFormat::from_path(&path).map(|_| path).into_iter().collect(),
    };
    paths.flat_map(within).collect()
}

#[test]
fn every_sample_model_passes() {
    let Some(folder) = folder("every_sample_model_passes") else { return };
    let (models, adapter) = (scenes_in(&folder), Adapter::open(None).unwrap());
    assert!(!models.is_empty());
    let failures = models.iter().filter_map(|path| {
        match Check::new(path.to_str().unwrap()).adapter(&adapter).size(213, 120).time(0.7).run() {
            Ok(finding) => (!finding.passes()).then(|| finding.to_string()),
            Err(error) => Some(error.message()),
        }
    });
    assert_eq!(failures.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_sample_image_samples_to_what_image_decodes() {
    let Some(folder) = folder("every_sample_image_samples_to_what_image_decodes") else { return };
    let (paths, sampler) =
        (images_in(&folder), Sampler { mag_filter: Filter::Nearest, ..Sampler::default() });
    assert!(!paths.is_empty());
    let decode = |value: f32| {
        if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
    };
    for path in paths {
        let file = toml::Value::from(path.to_str().unwrap());
        let scene = square_scene(&[&format!("textures.t={{ type = 'image', file = {file} }}")]);
        let Some((_, Texture::D2(texture))) = scene.textures().next() else { panic!("{file}") };
        let image = image::ImageReader::open(&path)
            .unwrap()
            .with_guessed_format()
            .unwrap()
            .decode()
            .unwrap();
        let is_linear = image.color().bytes_per_pixel() / image.color().channel_count() == 4;
        let image = image.into_rgba32f();
        assert_eq!(texture.size(), image.dimensions().into(), "{file}");
        // Every pixel of a small image, and some thousands of a large one.
        for (x, y, pixel) in image.enumerate_pixels().step_by((image.len() / 40_000) | 1) {
            let values = Vec4::from(pixel.0);
            let expected = if is_linear { values } else { values.map(decode).with_w(values.w) };
            let uv = (Vec2::new(x as f32, y as f32) + 0.5) / texture.size().as_vec2();
            let found = texture.sample_level(&sampler, uv, 0.0);
            // An f16 has 11 bits.
            let is_near = (found - expected).abs().cmple(expected.abs() / 2000.0 + 1e-5).all();
            assert!(is_near, "{file} at ({x}, {y}): {found}, not {expected}");
        }
    }
}
