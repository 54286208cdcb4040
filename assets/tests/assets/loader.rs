//! Loading a scene again and again.

use std::fs;

use texmath_assets::{Loader, Scene};

#[test]
fn a_texture_is_shared_until_its_entry_or_a_file_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (path, picture) = (folder.path().join("scene.toml"), folder.path().join("heights.png"));
    let text = r#"
        version = 1
        textures.heights = { type = "heights", file = "heights.png" }
        textures.relief = { type = "normals", heights = "heights" }
        meshes.ball = { type = "sphere" }
        materials.paint = { type = "unlit" }
        nodes.ball = { mesh = "ball", material = "paint" }"#;
    let paint =
        |side| image::GrayImage::from_fn(side, side, |x, _| [x as u8 * 9].into()).save(&picture);
    let shared = |a: &Scene, b: &Scene| {
        a.textures().zip(b.textures()).filter(|(a, b)| std::ptr::eq(a.1, b.1)).count()
    };
    fs::write(&path, text).unwrap();
    let mut loader = Loader::new(path.to_str().unwrap());
    assert!(loader.load(&[]).unwrap_err().problem.contains("heights.png"));
    paint(4).unwrap();
    assert_eq!([loader.files_changed(), loader.files_changed()], [true, false]);

    let mut load = |setting: &str| loader.load(&[setting.parse().unwrap()]).unwrap().0;
    let first = load("version=1");
    assert_eq!(shared(&first, &load("meshes.ball.tessellation=4")), 2);
    assert_eq!(shared(&first, &load("textures.relief.height_scale=1")), 1);
    assert_eq!(shared(&first, &load("textures.heights.sea_level=0.5")), 0);

    paint(16).unwrap();
    assert!(loader.files_changed());
    assert_eq!(shared(&first, &loader.load(&[]).unwrap().0), 0);
    fs::write(&path, "broken").unwrap();
    assert!(loader.files_changed());
}
