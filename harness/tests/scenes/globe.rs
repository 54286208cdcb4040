use assets::Scene;
use texmath::glam::{Vec3, vec3};

use crate::support::*;

/// The place at these degrees north and east, when the globe is not turned.
fn place(north: f32, east: f32) -> Vec3 {
    let (north, east) = (north.to_radians(), east.to_radians());
    vec3(north.cos() * east.cos(), north.sin(), -north.cos() * east.sin())
}

/// The globe from above one place, with the sun above another.
fn earth(eye: Vec3, sun: Vec3, changes: &[&str]) -> Picture {
    let (eye, sun) =
        (format!("camera.position={}", eye * 3.2), format!("lights.sun.to_light={sun}"));
    let base = [
        &*eye,
        &*sun,
        "nodes.earth.rotation.degrees=0",
        "textures.stars.width=2",
        "textures.stars.count=0",
    ];
    picture("earth", &[&base, changes].concat())
}

const NO_CLOUDS: [&str; 2] = ["settings.clouds=false", "settings.cloud_shadows=false"];

#[test]
fn africa_is_east_of_brazil_with_the_sea_between() {
    let picture = earth(
        place(0.0, -20.0),
        place(0.0, -20.0),
        &[
            NO_CLOUDS[0],
            NO_CLOUDS[1],
            "materials.ground.specular=[0, 0, 0]",
            "materials.ground.daylight.haze=[0, 0, 0]",
        ],
    );
    let (brazil, atlantic, sahara) = (place(-5.0, -58.0), place(0.0, -25.0), place(22.0, 0.0));
    assert!(
        picture.locate(brazil).x < 280
            && picture.locate(sahara).x > 360
            && picture.locate(sahara).y < 150
    );
    assert_eq!([brazil, atlantic, sahara].map(|place| picture.at(place).max_position()), [1, 2, 0]);
}

#[test]
fn the_globe_turns_eastward() {
    let scene = Scene::load("earth", &settings(&["nodes.earth.rotation.degrees=0"])).unwrap();
    let turned = scene.at(5.0, [1, 1].into()).instances[0].world_from_object;
    assert!(turned.transform_point3(place(0.0, 0.0)).abs_diff_eq(place(0.0, 30.0), 1e-5));
}

#[test]
fn the_night_side_has_cities_and_no_clouds_or_shadows() {
    let draw = |changes: &[&str]| earth(place(45.0, 0.0), place(0.0, -90.0), changes);
    let (full, clear, unlit) = (draw(&[]), draw(&NO_CLOUDS), draw(&["settings.night=false"]));
    let (day, night) = (
        |picture: &Picture| picture.region(220..300, 120..240),
        |picture: &Picture| picture.region(325..420, 120..240),
    );
    assert_eq!(night(&full), night(&clear));
    assert!(difference(&day(&full), &day(&clear)) > 0.02);
    assert!(night(&unlit).iter().all(|color| color.max_element() < 0.01));
    assert!(night(&full).iter().any(|color| color.x > 0.2) && mean(&day(&full)).z > 0.1);
}

#[test]
fn clouds_are_white_and_their_shadows_only_darken() {
    let draw = |changes: &[&str]| {
        earth(place(0.0, 0.0), place(0.0, 30.0), changes).region(260..380, 120..240)
    };
    let (clear, shaded, cloudy) = (draw(&NO_CLOUDS), draw(&NO_CLOUDS[..1]), draw(&NO_CLOUDS[1..]));
    assert!(shaded.iter().zip(&clear).all(|(shaded, clear)| shaded.cmple(*clear).all()));
    assert!(
        mean(&shaded).x < 0.95 * mean(&clear).x
            && mean(&cloudy).min_element() > mean(&clear).min_element() + 0.05
    );
}

#[test]
fn the_sea_glints_and_the_desert_does_not() {
    let glint = |place| {
        let [shiny, dull] = ["[0.3, 0.3, 0.3]", "[0, 0, 0]"].map(|specular| {
            earth(
                place,
                place,
                &[
                    NO_CLOUDS[0],
                    NO_CLOUDS[1],
                    "lights.sun.intensity=1",
                    &format!("materials.ground.specular={specular}"),
                ],
            )
        });
        shiny.at(place) - dull.at(place)
    };
    assert_color(glint(place(0.0, -25.0)), vec3(0.3, 0.29, 0.276));
    assert_color(glint(place(22.0, 0.0)), Vec3::ZERO);
}

#[test]
fn tibet_is_raised_and_the_sea_is_not() {
    let top = |up: Vec3, height_scale: f32| {
        let changes = [
            NO_CLOUDS[0],
            "settings.air=false",
            "settings.show=uv",
            "camera.projection=orthographic",
            "camera.extent=[3, 3]",
        ];
        let camera = [format!("camera.up={up}"), format!("settings.height_scale={height_scale}")];
        let picture = earth(
            up.cross(Vec3::Y).normalize(),
            Vec3::X,
            &[&changes[..], &[&*camera[0], &*camera[1]]].concat(),
        );
        (0..180).position(|y| picture.pixel(320, y).max_element() > 0.05).unwrap()
    };
    // The unit sphere reaches row 60.
    assert!(top(place(33.0, 88.0), 0.2) < 52 && top(place(0.0, -150.0), 0.2) == 60);
}

#[test]
fn the_raw_normal_map_is_flat_at_sea() {
    let sea = place(0.0, -25.0);
    let picture = earth(sea, sea, &[NO_CLOUDS[0], "settings.show=normal-map"]);
    assert_eq!(picture.frame.codes(picture.locate(sea)), [128, 128, 255, 255]);
}

#[test]
fn the_three_frames_look_alike() {
    let globes = |changes: &[&str]| {
        let picture =
            Picture::new(&Scene::load("earth-tbn", &settings(changes)).unwrap(), [720, 405], 0.0);
        [0, 240, 480].map(|left| picture.region(left..left + 240, 80..320))
    };
    let ([vertex, derivative, tangent_space], [smooth, ..]) =
        (globes(&[]), globes(&["settings.relief=0"]));
    // The derivative frame is that of each flat triangle, and so differs by the tessellation.
    let relief = difference(&vertex, &smooth);
    assert!(
        difference(&vertex, &derivative) < relief / 20.0
            && difference(&vertex, &tangent_space) < relief / 100.0
    );
}
