use assets::Scene;
use texmath::glam::{Vec3, vec3};

use crate::support::*;

const UNLIT: &str = "materials.m.type=unlit";

#[test]
fn each_depth_test_passes_its_own_bars() {
    let picture = picture("z-fighting", &[]);
    // never, <, =, <=, >, !=, >= and always count in binary through nearer, equal and farther.
    for test in 0..8 {
        let is_drawn = |bar: i32| {
            picture.at([(2 * test - 7) as f32 + (bar - 1) as f32 / 2.0, -3.3, 0.0]).y > 0.5
        };
        assert_eq!((0..3).map(|bar| i32::from(is_drawn(bar)) << bar).sum::<i32>(), test);
    }
}

#[test]
fn fewer_bits_or_a_nearer_near_plane_make_more_z_fighting() {
    let orange = |changes: &[&str]| {
        picture("z-fighting", changes)
            .all()
            .iter()
            .filter(|color| color.x > 0.5 && color.z < 0.2)
            .count()
    };
    let whole = orange(&["settings.depth_bits=0"]);
    assert_eq!(orange(&["settings.depth_bits=24"]), whole);
    assert!(
        orange(&[]) < whole
            && orange(&["settings.near=0.01"]) < orange(&[])
            && orange(&["settings.near=2"]) == whole
    );
    assert_eq!(orange(&["settings.depth_bits=1"]), 0);
}

#[test]
fn depth_is_shown_rounded_down() {
    // The square is 0.625 of the way from the near plane to the far one.
    let shown = [0, 1, 2, 3].map(|bits| {
        let changes = [
            "nodes.square.translation=[0, 0, -1]",
            "materials.m.show=depth",
            &format!("materials.m.raster.depth_bits={bits}"),
        ];
        square(&changes).frame.codes([9, 9].into())[0]
    });
    assert!(
        shown
            .iter()
            .zip([159, 128, 128, 159])
            .all(|(value, expected)| value.abs_diff(expected) <= 1),
        "{shown:?}"
    );
}

/// The colours along flatland's image, as initials, from left to right.
fn flatland(changes: &[&str]) -> String {
    let names = [
        ('r', [0.95, 0.1, 0.06]),
        ('g', [0.15, 0.8, 0.15]),
        ('b', [0.12, 0.35, 1.0]),
        ('y', [1.0, 0.7, 0.05]),
        ('p', [0.8, 0.2, 0.9]),
    ];
    let picture = picture("flatland", changes);
    assert_eq!(
        picture.region(90..620, 276..277),
        picture.region(90..620, 307..308),
        "the image has one dimension"
    );
    let name = |color: &Vec3| {
        names
            .iter()
            .find(|(_, known)| color.abs_diff_eq((*known).into(), ROUNDING))
            .map(|found| found.0)
    };
    let mut seen: Vec<_> = picture.region(90..620, 290..291).iter().filter_map(name).collect();
    seen.dedup();
    seen.into_iter().collect()
}

#[test]
fn flatland_culls_clips_and_tests_depth() {
    assert_eq!(flatland(&[]), "yrgbp");
    assert_eq!(flatland(&["settings.cull=front"]), "b");
    assert_eq!(flatland(&["settings.cull=back"]), "yrgp");
    assert_eq!(flatland(&["settings.near=7.9"]), "yb");
    assert_eq!(flatland(&["settings.far=8"]), "rgp");
    assert_eq!(flatland(&["settings.depth_test=greater"]), "yrgrgbp");
    assert_eq!(flatland(&["settings.depth_test=always", "settings.far=20"]), "ygbp");
}

#[test]
fn flatlands_depths_have_as_many_greys_as_their_bits_allow() {
    let greys = |bits: u32| {
        let row = picture("flatland", &[&format!("settings.depth_bits={bits}")])
            .region(90..620, 335..336);
        distinct(&row.into_iter().filter(|color| color.x == color.z).collect::<Vec<_>>())
    };
    assert!(greys(1) == 2 && greys(2) <= 4 && greys(8) > 32);
}

#[test]
fn glass_blends_from_back_to_front() {
    let pane = |name: &str, color: &str, z: i32| {
        [
            format!("materials.{name}={{ type = 'unlit', color = {color}, opacity = 0.5 }}"),
            format!(
                "nodes.{name}={{ mesh = 'square', material = '{name}', translation = [0, 0, {z}] }}"
            ),
        ]
    };
    let ([a, b], [c, d]) = (pane("near", "[1, 0, 0]", 2), pane("remote", "[0, 1, 0]", 1));
    assert_color(
        square(&[UNLIT, "materials.m.color=[0, 0, 1]", &a, &b, &c, &d]).pixel(9, 9),
        [0.5, 0.25, 0.25],
    );
}

#[test]
fn turning_the_base_carries_the_whole_stack() {
    let draw = |changes: &[&str]| {
        picture(
            "scene-graph",
            &[&["lights={}", "ambient=[1, 1, 1]", "nodes.floor.enabled=false"], changes].concat(),
        )
        .all()
    };
    let turned = draw(&["settings.base_turn=115"]);
    assert!(
        difference(&turned, &draw(&["camera.yaw_degrees=-90"]))
            < difference(&turned, &draw(&[])) / 100.0
    );
}

#[test]
fn the_solid_pose_meets_the_red_wireframe_at_weight_0_and_the_green_at_1() {
    let columns = |changes: &[&str], is_wanted: fn(Vec3) -> bool| {
        let picture = picture("rotation", changes);
        let found: Vec<_> = (0..640)
            .filter(|&x| picture.region(x..x + 1, 0..360).into_iter().any(is_wanted))
            .collect();
        [found[0], found[found.len() - 1]]
    };
    let (red, green) = (
        columns(&[], |color| color.x > 5.0 * color.y),
        columns(&[], |color| color.y > 5.0 * color.x),
    );
    for (weight, wireframe) in [("settings.weight=0", red), ("settings.weight=1", green)] {
        let solid = columns(&[weight, "settings.wireframes=false"], |color| color.x > 0.05);
        // A line may lie a pixel outside the outline, and a corner may miss a pixel's centre.
        assert!(
            solid[0].abs_diff(wireframe[0]) <= 2 && solid[1].abs_diff(wireframe[1]) <= 2,
            "{solid:?}, {wireframe:?}"
        );
    }
}

#[test]
fn a_fan_through_pixel_centres_hits_each_pixel_once() {
    let white = [
        "background=[0, 0, 0]",
        "materials.glaze.color=[1000, 1000, 1000]",
        "settings.opacity=0.5",
    ];
    let alone = "nodes={ fan = { mesh = 'fine-fan', material = 'glaze' } }";
    for (size, side) in [([640, 360], 128), ([333, 217], 64)] {
        let scene = Scene::load("edges", &settings(&[&white[..], &[alone]].concat())).unwrap();
        let hit: Vec<_> = Picture::new(&scene, size, 0.0)
            .all()
            .into_iter()
            .filter(|&color| color != Vec3::ZERO)
            .collect();
        assert_eq!((hit.len(), distinct(&hit)), (side * side, 1));
        assert_color(hit[0], Vec3::splat(0.5));
    }
}

#[test]
fn flat_interpolation_takes_the_first_vertex() {
    let mesh = "meshes.square={ type = 'list', positions = [[-3, -1, 0], [3, -1, 0], [0, 2, 0]], colors = [[1, 0, 0], [0, 1, 0], [0, 0, 1]], triangles = [[1, 2, 0]] }";
    assert_eq!(square(&[UNLIT, mesh, "materials.m.interpolation=flat"]).pixel(32, 32), Vec3::Y);
}

#[test]
fn a_line_is_one_pixel_wide_and_a_point_one_pixel() {
    let lit = |primitives: &str| {
        let mesh = format!(
            "meshes.square={{ type = 'list', positions = [[-2, 0, 0], [2, 0, 0], [0.5, 0.5, 0]], {primitives} }}"
        );
        let picture = square(&[UNLIT, &mesh]);
        picture
            .frame
            .coordinates()
            .filter(|pixel| picture.pixel(pixel.x, pixel.y) != Vec3::ZERO)
            .map(|pixel| pixel.to_array())
            .collect::<Vec<_>>()
    };
    assert_eq!(lit("lines = [[0, 1]]"), (0..65).map(|x| [x, 32]).collect::<Vec<_>>());
    assert_eq!(lit("points = [2]"), [[48, 16]]);
}

#[test]
fn four_samples_cover_an_edge_in_quarters() {
    // The square's left edge is this far across pixel 32, whose samples are at 1, 3, 5 and 7 eighths.
    for (across, covered) in [(0.25, 0.75), (0.5, 0.5), (0.75, 0.25)] {
        let moved = format!("nodes.square.translation=[{}, 0, 0]", (32.0 + across) / 32.5);
        assert_color(
            square(&[UNLIT, &moved, "target.multisample=true"]).pixel(32, 9),
            Vec3::splat(covered),
        );
    }
}

#[test]
fn a_discarded_fragment_leaves_neither_colour_nor_depth() {
    let picture = square(&[
        "textures.t={ type = 'texels', rows = [[[1, 1, 1, 0.4], [1, 1, 1, 0.6]]] }",
        "materials.m={ type = 'unlit', color_map.texture = 't', raster.alpha_cutoff = 0.5 }",
        "materials.red={ type = 'unlit', color = [1, 0, 0] }",
        "nodes.behind={ mesh = 'square', material = 'red', translation = [0, 0, -1], order = 1 }",
    ]);
    assert_eq!([picture.pixel(16, 9), picture.pixel(48, 9)], [Vec3::X, Vec3::ONE]);
}

#[test]
fn a_view_draws_only_in_its_region() {
    let picture = square(&[
        UNLIT,
        "views.v={ region = [0.2, 0.4, 0.6, 1], extent = [0.1, 0.1] }",
        "nodes.square.views=['v']",
    ]);
    assert!(picture.region(13..39, 26..65).iter().all(|&color| color == Vec3::ONE));
    assert_eq!(picture.all().iter().filter(|&&color| color != Vec3::ZERO).count(), 26 * 39);
}

#[test]
fn an_f16_target_keeps_colours_above_1() {
    assert_eq!(
        square(&[UNLIT, "materials.m.color=[4, 0.5, 100]", "target.float16=true"]).pixel(9, 9),
        vec3(4.0, 0.5, 100.0)
    );
}
