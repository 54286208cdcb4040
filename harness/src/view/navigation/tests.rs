//! Changing a scene while it is shown.

use std::fs;

use assets::{BUILT_IN, Loader, Scene, Setting, Viewpoint};
use texmath::glam::{UVec2, uvec2, vec3};

use super::super::parameter::{self, Parameter, ParameterValue};
use super::Navigation;

const SIZE: UVec2 = uvec2(320, 180);

/// As the command line would get them.
fn retyped(settings: impl IntoIterator<Item = Setting>) -> Vec<Setting> {
    settings.into_iter().map(|setting| setting.to_string().parse().unwrap()).collect()
}

fn load(loader: &mut Loader) -> (Scene, Navigation) {
    let (scene, document) = loader.load(&[]).unwrap();
    let navigation = Navigation::new(&scene, &document);
    (scene, navigation)
}

fn parameters(scene: &str) -> Vec<Parameter> {
    parameter::all(&Loader::new(scene).document(&[]).unwrap())
}

fn parameter(scene: &str, key: &str) -> Option<ParameterValue> {
    parameters(scene)
        .into_iter()
        .find(|parameter| parameter.key == key)
        .map(|parameter| parameter.value)
}

#[test]
fn every_camera_group_and_parameter_gives_settings_that_make_the_same_draw_list() {
    for name in BUILT_IN.iter().map(|scene| scene.name) {
        let mut loader = Loader::new(name);
        let (scene, navigation) = load(&mut loader);
        let mut assert_same = |settings, viewpoint: Option<&Viewpoint>| {
            let (afresh, _) = loader.load(&retyped(settings)).unwrap();
            let [live, afresh] = [scene.seen_from(viewpoint, 1.5, SIZE), afresh.at(1.5, SIZE)];
            assert!(format!("{live:?}") == format!("{afresh:?}"), "{name} from {viewpoint:?}");
        };
        assert_same(parameters(name).iter().map(Parameter::setting).collect(), None);
        assert!(!navigation.groups.is_empty(), "{name}");
        for (group, scale) in navigation.groups.iter().zip([0.7, 1.3].into_iter().cycle()) {
            let (position, target) = (vec3(0.1, 2.0 / 3.0, 5.3), vec3(-0.0, 1e-7, 0.3));
            let viewpoint = Viewpoint { view: group.view, position, target, scale };
            assert_eq!(
                scene.seen_from(Some(&viewpoint), 0.0, SIZE).views[group.view].eye.y,
                position.y
            );
            assert_same(group.settings(&viewpoint), Some(&viewpoint));
        }
    }
}

#[test]
fn a_parameter_takes_its_type_and_its_choices_from_where_it_is_used() {
    let words = ["none", "back", "front"].map(String::from).to_vec();
    assert_eq!(
        parameter("flatland", "settings.cull"),
        Some(ParameterValue::Choice("none".into(), words))
    );
    assert_eq!(
        parameter("flatland", "settings.eye"),
        Some(ParameterValue::Vector(vec![-7.0, 0.0, 0.0]))
    );
    assert_eq!(parameter("earth", "settings.clouds"), Some(ParameterValue::Switch(true)));
    let span = |scene, key| match parameter(scene, key) {
        Some(ParameterValue::Number(value, span)) => (value, span.range, span.is_whole),
        other => panic!("{key} is {other:?}"),
    };
    assert_eq!(span("z-fighting", "settings.depth_bits"), (12.0, 0.0..=24.0, true));
    assert_eq!(span("z-fighting", "settings.gap"), (0.02, 0.0..=0.08, false));
    // These are written as a whole number, and not at all.
    assert_eq!(span("flatland", "settings.fov"), (36.0, 1.0..=150.0, false));
    assert_eq!(span("koch", "materials.plaster.opacity"), (1.0, 0.0..=1.0, false));
    assert_eq!(
        [parameter("koch", "nodes.koch.fractal.level"), parameter("koch", "nodes.koch.mesh")],
        [None, None]
    );
}

#[test]
fn the_likeliest_camera_group_is_first_and_a_view_that_shapes_a_mesh_has_none() {
    let groups = |name| {
        let groups = load(&mut Loader::new(name)).1.groups;
        groups.into_iter().map(|group| (group.name, group.is_outside)).collect::<Vec<_>>()
    };
    assert_eq!(groups("z-fighting")[0].0, "views.surfaces");
    assert_eq!(
        [groups("koch"), groups("checker")],
        [true, false].map(|it| [("camera".into(), it)])
    );
    assert_eq!(groups("flatland"), [("views.above".into(), true), ("camera".into(), true)]);
}

#[test]
fn a_click_in_the_minimap_is_a_place_on_the_ground() {
    let (scene, navigation) = load(&mut Loader::new("flatland"));
    // The minimap has 74 rows for 8.4 units.
    let (minimap, size) = (navigation.minimap.unwrap(), uvec2(200, 100));
    let views = scene.at(0.0, size).views;
    let placed = minimap.place_position(uvec2(136, 0), size, &views).unwrap();
    assert_eq!(placed.setting().to_string(), "settings.eye=[4.143, 0.0, -4.143]");
    assert_eq!(minimap.place_target(uvec2(0, 73), size, &views).unwrap().key, "settings.look_at");
    assert_eq!(minimap.place_target(uvec2(0, 74), size, &views), None);
    assert_eq!(load(&mut Loader::new("koch")).1.minimap, None);
}

#[test]
fn a_model_is_steered_from_outside_and_read_again_only_when_a_file_of_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let [model, materials] = ["shape.obj", "shape.mtl"].map(|name| folder.path().join(name));
    fs::write(&model, "mtllib shape.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n").unwrap();
    let name = model.to_str().unwrap();
    let mut loader = Loader::new(name);
    assert!(loader.load(&[]).unwrap().0.warnings()[0].contains("no such file"));
    fs::write(&materials, "newmtl a\nKd 0.5 0 0\n").unwrap();
    assert!(loader.files_changed());
    let (scene, navigation) = load(&mut loader);
    let group = &navigation.groups[0];
    let viewpoint =
        Viewpoint { view: 0, position: vec3(3.0, 1.0, 2.0), target: group.target, scale: 0.5 };
    let afresh = Scene::load(name, &retyped(group.settings(&viewpoint))).unwrap().at(0.0, SIZE);
    assert_eq!(
        format!("{:?}", scene.seen_from(Some(&viewpoint), 0.0, SIZE)),
        format!("{afresh:?}")
    );
    assert!(group.is_outside);

    fs::write(materials, "newmtl a\nKd 1 0 0\n").unwrap();
    let materials = |scene: &Scene| format!("{:?}", scene.materials());
    assert_eq!(materials(&loader.load(&[]).unwrap().0), materials(&scene));
    assert!(loader.files_changed());
    assert_ne!(materials(&loader.load(&[]).unwrap().0), materials(&scene));
}
