//! Changing a scene while it is shown.

use std::fs;

use texmath::glam::{UVec2, uvec2, vec3};
use texmath_assets::live::{Kind, Knob, Loader, Viewpoint};
use texmath_assets::{BUILT_IN, Scene, Setting};

const SIZE: UVec2 = uvec2(320, 180);

/// As the command line would get them.
fn retyped(settings: impl IntoIterator<Item = Setting>) -> Vec<Setting> {
    settings.into_iter().map(|setting| setting.to_string().parse().unwrap()).collect()
}

fn knob(scene: &str, key: &str) -> Option<Kind> {
    let knobs = Loader::new(scene).knobs(&[]).unwrap();
    knobs.into_iter().find(|knob| knob.key == key).map(|knob| knob.kind)
}

#[test]
fn every_rig_and_knob_gives_settings_that_make_the_same_draw_list() {
    for name in BUILT_IN.iter().map(|scene| scene.name) {
        let mut loader = Loader::new(name);
        let (scene, navigation) = loader.load(&[]).unwrap();
        let mut assert_same = |settings, viewpoint: Option<&Viewpoint>| {
            let (afresh, _) = loader.load(&retyped(settings)).unwrap();
            let [live, afresh] = [scene.seen_from(viewpoint, 1.5, SIZE), afresh.at(1.5, SIZE)];
            assert!(format!("{live:?}") == format!("{afresh:?}"), "{name} from {viewpoint:?}");
        };
        assert_same(
            Loader::new(name).knobs(&[]).unwrap().iter().map(Knob::setting).collect(),
            None,
        );
        assert!(!navigation.rigs.is_empty(), "{name}");
        for (rig, scale) in navigation.rigs.iter().zip([0.7, 1.3].into_iter().cycle()) {
            let (position, target) = (vec3(0.1, 2.0 / 3.0, 5.3), vec3(-0.0, 1e-7, 0.3));
            let viewpoint = Viewpoint { view: rig.view, position, target, scale };
            assert_eq!(
                scene.seen_from(Some(&viewpoint), 0.0, SIZE).views[rig.view].eye.y,
                position.y
            );
            assert_same(rig.settings(&viewpoint), Some(&viewpoint));
        }
    }
}

#[test]
fn a_knob_takes_its_type_and_its_choices_from_where_it_is_used() {
    let words = ["none", "back", "front"].map(String::from).to_vec();
    assert_eq!(knob("flatland", "settings.cull"), Some(Kind::Choice("none".into(), words)));
    assert_eq!(knob("flatland", "settings.eye"), Some(Kind::Vector(vec![-7.0, 0.0, 0.0])));
    assert_eq!(knob("earth", "settings.clouds"), Some(Kind::Switch(true)));
    let span = |scene, key| match knob(scene, key) {
        Some(Kind::Number(value, span)) => (value, span.range, span.is_whole),
        other => panic!("{key} is {other:?}"),
    };
    assert_eq!(span("z-fighting", "settings.depth_bits"), (12.0, 0.0..=24.0, true));
    assert_eq!(span("z-fighting", "settings.gap"), (0.02, 0.0..=0.08, false));
    // These are written as a whole number, and not at all.
    assert_eq!(span("flatland", "settings.fov"), (36.0, 1.0..=150.0, false));
    assert_eq!(span("koch", "materials.plaster.opacity"), (1.0, 0.0..=1.0, false));
    assert_eq!(
        [knob("koch", "nodes.koch.fractal.level"), knob("koch", "nodes.koch.mesh")],
        [None, None]
    );
}

#[test]
fn the_likeliest_rig_is_first_and_a_view_that_shapes_a_mesh_has_none() {
    let rigs = |name| {
        let rigs = Loader::new(name).load(&[]).unwrap().1.rigs;
        rigs.into_iter().map(|rig| (rig.name, rig.is_outside)).collect::<Vec<_>>()
    };
    assert_eq!(rigs("z-fighting")[0].0, "views.surfaces");
    assert_eq!([rigs("koch"), rigs("checker")], [true, false].map(|it| [("camera".into(), it)]));
    assert_eq!(rigs("flatland"), [("views.above".into(), true), ("camera".into(), true)]);
}

#[test]
fn a_click_in_the_plan_is_a_place_on_the_ground() {
    let (scene, navigation) = Loader::new("flatland").load(&[]).unwrap();
    // The plan has 74 rows for 8.4 units.
    let (plan, size) = (navigation.plan.unwrap(), uvec2(200, 100));
    let views = scene.at(0.0, size).views;
    let placed = plan.place_position(uvec2(136, 0), size, &views).unwrap();
    assert_eq!(placed.setting().to_string(), "settings.eye=[4.143, 0.0, -4.143]");
    assert_eq!(plan.place_target(uvec2(0, 73), size, &views).unwrap().key, "settings.look_at");
    assert_eq!(plan.place_target(uvec2(0, 74), size, &views), None);
    assert_eq!(Loader::new("koch").load(&[]).unwrap().1.plan, None);
}

#[test]
fn a_texture_is_shared_until_its_recipe_or_a_file_changes() {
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

#[test]
fn a_model_is_steered_from_outside_and_read_again_only_when_a_file_of_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let [model, materials] = ["shape.obj", "shape.mtl"].map(|name| folder.path().join(name));
    fs::write(&model, "mtllib shape.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n").unwrap();
    let name = model.to_str().unwrap();
    let mut loader = Loader::new(name);
    assert!(loader.load(&[]).is_err());
    fs::write(&materials, "newmtl a\nKd 0.5 0 0\n").unwrap();
    assert!(loader.files_changed());
    let (scene, navigation) = loader.load(&[]).unwrap();
    let rig = &navigation.rigs[0];
    let viewpoint =
        Viewpoint { view: 0, position: vec3(3.0, 1.0, 2.0), target: rig.target, scale: 0.5 };
    let afresh = Scene::load(name, &retyped(rig.settings(&viewpoint))).unwrap().at(0.0, SIZE);
    assert_eq!(
        format!("{:?}", scene.seen_from(Some(&viewpoint), 0.0, SIZE)),
        format!("{afresh:?}")
    );
    assert!(rig.is_outside);

    fs::write(materials, "newmtl a\nKd 1 0 0\n").unwrap();
    let materials = |scene: &Scene| format!("{:?}", scene.materials());
    assert_eq!(materials(&loader.load(&[]).unwrap().0), materials(&scene));
    assert!(loader.files_changed());
    assert_ne!(materials(&loader.load(&[]).unwrap().0), materials(&scene));
}
