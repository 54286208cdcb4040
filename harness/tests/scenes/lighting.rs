use assets::Scene;
use texmath::glam::{Vec3, vec3};

use crate::support::*;

const HEAD_ON: &str = "lights.l={ type = 'directional', to_light = [0, 0, 1] }";

#[test]
fn ambient_diffuse_and_specular_terms_add_up() {
    let picture = square(&[
        "ambient=[0.4, 0, 0]",
        "lights.l={ type = 'directional', to_light = [3, 0, 4], color = [0, 1, 1] }",
        "materials.m={ type = 'surface', color = [1, 1, 0], ambient = 0.5, diffuse = 0.5, specular = [0, 0, 1], shininess = 3 }",
    ]);
    // N·L and R·V are both 0.8.
    assert_color(picture.pixel(32, 32), [0.2, 0.4, 0.512]);
}

#[test]
fn a_point_light_is_half_as_bright_at_its_radius() {
    let picture = square(&["lights.l={ type = 'point', position = [0, 0, 0.5], radius = 0.5 }"]);
    assert_color(picture.pixel(32, 32), Vec3::splat(0.5));
    let distance = (32.0_f32 / 65.0).hypot(0.5);
    assert_color(
        picture.pixel(48, 32),
        Vec3::splat(0.5 / distance / (1.0 + 4.0 * distance * distance)),
    );
}

#[test]
fn a_spot_light_ends_at_its_outer_cone() {
    let picture = square(&[
        "lights.l={ type = 'spot', position = [0, 0, 1], inner_degrees = 20, outer_degrees = 30, radius = 1000 }",
    ]);
    let at_degrees = |degrees: f32| picture.at([degrees.to_radians().tan(), 0.0, 0.0]).x;
    assert!(
        at_degrees(18.0) > 0.94
            && (0.3..0.7).contains(&at_degrees(25.0))
            && at_degrees(32.0) == 0.0
    );
}

#[test]
fn a_material_takes_only_its_own_lights() {
    let red = "lights.red={ type = 'directional', to_light = [0, 0, 1], color = [0.5, 0, 0] }";
    assert_color(
        square(&[HEAD_ON, red, "materials.m.lights=['red']"]).pixel(9, 9),
        [0.5, 0.0, 0.0],
    );
}

#[test]
fn flat_gouraud_and_phong_light_the_centre_the_corners_and_each_pixel() {
    let light =
        |point: Vec3| 1.0 / point.distance(Vec3::Z) / (1.0 + point.distance_squared(Vec3::Z) / 4.0);
    let [flat, gouraud, phong] = ["flat", "gouraud", "phong"].map(|shading| {
        square(&[
            "lights.l={ type = 'point', position = [0, 0, 1], radius = 2 }",
            &format!("materials.m.shading={shading}"),
        ])
    });
    assert_eq!([distinct(&flat.all()), distinct(&gouraud.all())], [1, 1]);
    assert_color(flat.pixel(32, 32), Vec3::splat(light(vec3(1.0, 1.0, 0.0) / 3.0)));
    assert_color(gouraud.pixel(32, 32), Vec3::splat(light(vec3(1.0, 1.0, 0.0))));
    assert_color(phong.pixel(32, 32), Vec3::splat(light(Vec3::ZERO)));
}

#[test]
fn each_ball_is_lit_on_the_side_of_its_light() {
    let picture = picture("shading", &[]);
    for x in [221, 381, 541] {
        let side = |y: u32, left: u32| mean(&picture.region(left..left + 30, y - 30..y)).x;
        assert!(side(86, x - 35) > side(86, x + 5) && side(194, x - 35) < side(194, x + 5), "{x}");
    }
}

#[test]
fn a_highlight_is_tinted_by_the_texture_unless_it_is_separate() {
    let red = "textures.t={ type = 'texels', rows = [[[1, 0, 0, 1]]] }";
    let material = "materials.m={ type = 'surface', diffuse = 0.25, specular = [0.5, 0.5, 0.5], color_map.texture = 't' }";
    assert_color(square(&[HEAD_ON, red, material]).pixel(32, 32), [0.75, 0.5, 0.5]);
    assert_color(
        square(&[HEAD_ON, red, material, "materials.m.separate_specular=false"]).pixel(32, 32),
        [0.75, 0.0, 0.0],
    );
}

#[test]
fn bumps_are_raised_in_every_frame_and_under_a_mirror() {
    let row = |peak: f32| {
        format!(
            "[{}]",
            [0.0, 0.5, 1.0, 0.5, 0.0]
                .map(|share| format!("[{}, 0, 0, 1]", share * peak))
                .join(", ")
        )
    };
    let hill = format!(
        "textures.hill={{ type = 'texels', format = 'r8', rows = [{}] }}",
        [0.0, 0.5, 1.0, 0.5, 0.0].map(row).join(", ")
    );
    for frame in ["vertex", "derivative", "tangent-space"] {
        for (toward, mirror) in [(Vec3::X, 1), (Vec3::Y, 1), (Vec3::X, -1), (Vec3::Y, -1)] {
            let picture = square(&[
                &hill,
                "textures.t={ type = 'normals', heights = 'hill', height_scale = 0.3 }",
                &format!("lights.l={{ type = 'directional', to_light = {} }}", toward + Vec3::Z),
                &format!(
                    "materials.m={{ type = 'surface', normal_map.texture = 't', frame = '{frame}' }}"
                ),
                &format!("nodes.square.scale=[{mirror}, 1, 1]"),
            ]);
            let (facing, away) = (picture.at(toward * 0.45).x, picture.at(toward * -0.45).x);
            assert!(facing > away + 0.3, "{frame}, {toward}, {mirror}: {facing} and {away}");
        }
    }
}

#[test]
fn cobbles_repeat_their_colours_but_not_their_relief() {
    let from_above = "camera={ projection = 'orthographic', position = [0, 9, -1.6], target = [0, 0, -1.6], up = [0, 0, -1], extent = [8, 8] }";
    let tiles_differ = |relief: &str| {
        let changes = [
            from_above,
            "lights.lantern={ type = 'directional', to_light = [1, 1, 0] }",
            "materials.ground.specular=[0, 0, 0]",
            relief,
        ];
        let picture = Picture::new(
            &Scene::load("cobblestone", &settings(&changes)).unwrap(),
            [256, 256],
            0.0,
        );
        difference(&picture.region(0..64, 0..64), &picture.region(64..128, 0..64))
    };
    assert!(
        tiles_differ("settings.relief=false") < ROUNDING / 100.0
            && tiles_differ("settings.relief=true") > ROUNDING
    );
}

#[test]
fn the_lantern_moves_to_the_other_side() {
    let scene = Scene::load("cobblestone", &settings(&["textures.heights.size=64"])).unwrap();
    let left_over_right = |seconds| {
        let picture = Picture::new(&scene, [160, 90], seconds);
        mean(&picture.region(0..80, 0..90)).x / mean(&picture.region(80..160, 0..90)).x
    };
    assert!(left_over_right(0.0) > 2.0 && left_over_right(4.5) < 0.5);
}

#[test]
fn the_room_is_its_colour_map_times_its_light_map() {
    let [both, colors, light] = [
        &[][..],
        &["settings.light_map=false", "ambient=[1, 1, 1]"],
        &["settings.color_map=false"],
    ]
    .map(|changes| picture("light-map", changes));
    for point in [[-3.0, 0.5, -1.6], [1.0, 1.0, -3.0], [-1.5, -1.5, -0.5]] {
        assert_color(both.at(point), colors.at(point) * light.at(point));
    }
    // Each wall has the colour of the lamp beside it, and an f16 frame keeps light above 1.
    let (warm, cool) = (light.at([-3.0, 0.5, -1.6]), light.at([3.0, 0.3, -1.4]));
    assert!(warm.x > 2.0 && warm.x > 2.0 * warm.z && cool.z > 1.5 * cool.x, "{warm} and {cool}");
    // The line from the warm lamp through the large ball meets the floor here.
    assert!(light.at([0.1, -1.5, -1.17]).x < light.at([-1.5, -1.5, -0.5]).x / 2.0);
}

#[test]
fn vertex_colours_multiply_a_surface() {
    let mesh = "meshes.square={ type = 'list', positions = [[-3, -1, 0], [3, -1, 0], [0, 2, 0]], colors = [[1, 0, 0], [0, 1, 0], [0, 0, 1]], triangles = [[0, 1, 2]] }";
    assert_color(
        square(&[HEAD_ON, mesh, "materials.m.vertex_colors=true"]).pixel(32, 32),
        Vec3::splat(1.0 / 3.0),
    );
}
