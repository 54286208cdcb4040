use std::collections::HashMap;
use std::f32::consts::PI;

use texmath::Texture2d;
use texmath::glam::{Vec3, vec3};
use texmath_assets::material::Slot;
use texmath_assets::{Mesh, Primitives};

use crate::{built_in, plain};

fn mesh(table: &str) -> Mesh {
    plain(&[&format!("meshes.shape={table}")]).meshes()[0].clone()
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [usize; 3]> {
    let Primitives::Triangles(triangles) = &mesh.primitives else { panic!("not triangles") };
    triangles.iter().map(|triangle| triangle.map(|index| index as usize))
}

/// Positive if the triangles face outward.
fn volume(mesh: &Mesh) -> f32 {
    let corners = triangles(mesh).map(|triangle| triangle.map(|index| mesh.positions[index]));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// How many edges have no twin that runs the other way between the very same places.
fn open_edges(mesh: &Mesh, positions: &[Vec3]) -> usize {
    let place = |index: usize| (positions[index] + 0.0).to_array().map(f32::to_bits);
    let mut balance = HashMap::<_, i32>::new();
    for [a, b] in triangles(mesh).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]) {
        *balance.entry([place(a), place(b)]).or_default() += 1;
        *balance.entry([place(b), place(a)]).or_default() -= 1;
    }
    balance.values().filter(|&&count| count > 0).count()
}

const MAPPED: [&str; 9] = [
    r#"{ type = "sphere", tessellation = 3 }"#,
    r#"{ type = "sphere", tessellation = 17 }"#,
    r#"{ type = "plane", size = [2, 3], divisions = 3 }"#,
    r#"{ type = "plane", facing = "z", uv_min = [1, 0], uv_max = [-1, 2] }"#,
    r#"{ type = "cube", size = [1, 2, 3] }"#,
    r#"{ type = "cube", inside = true }"#,
    r#"{ type = "cylinder", segments = 12 }"#,
    r#"{ type = "segments", height = 2, segments = [{ from = [1, 2], to = [-3, 1] }] }"#,
    r#"{ type = "mip-levels", levels = 5 }"#,
];

#[test]
fn every_generated_triangle_winds_toward_its_normals() {
    let drawings = [
        r#"{ type = "sphere", tessellation = 2 }"#,
        r#"{ type = "mip-levels", stacked = true }"#,
        r#"{ type = "fan", radius = 5, step = 3 }"#,
        r#"{ type = "text", labels = [{ text = "Ag#" }] }"#,
        r#"{ type = "midpoints" }"#,
    ];
    for table in MAPPED.into_iter().chain(drawings) {
        let mesh = mesh(table);
        assert!(mesh.primitives.count() > 0, "{table}");
        for triangle in triangles(&mesh) {
            let [a, b, c] = triangle.map(|index| mesh.positions[index]);
            let facing = (b - a).cross(c - a).normalize();
            assert!(triangle.iter().all(|&index| mesh.normals[index].dot(facing) > 0.5), "{table}");
        }
    }
}

#[test]
fn tangents_run_along_u_and_bitangents_up_the_image() {
    for table in MAPPED {
        let mesh = mesh(table);
        for triangle in triangles(&mesh) {
            let ([a, b, c], [s, t, r]) =
                (triangle.map(|i| mesh.positions[i]), triangle.map(|i| mesh.uvs[i]));
            let (first, second) = (t - s, r - s);
            let along_u = ((b - a) * second.y - (c - a) * first.y) / first.perp_dot(second);
            let along_v = ((c - a) * first.x - (b - a) * second.x) / first.perp_dot(second);
            for index in triangle {
                let tangent = mesh.tangents[index];
                let bitangent = mesh.normals[index].cross(tangent.truncate()) * tangent.w;
                assert!(
                    tangent.truncate().dot(along_u) > 0.0 && bitangent.dot(along_v) < 0.0,
                    "{table}"
                );
            }
        }
    }
}

#[test]
fn solids_are_closed_and_have_their_volume() {
    let solids = [
        (r#"{ type = "sphere", tessellation = 64 }"#, 4.0 * PI / 3.0),
        (r#"{ type = "cylinder", segments = 128 }"#, PI),
        (r#"{ type = "cube", size = [1, 2, 3] }"#, 6.0),
        (r#"{ type = "cube", size = [1, 2, 3], inside = true }"#, -6.0),
    ];
    for (table, expected) in solids {
        let mesh = mesh(table);
        assert_eq!(open_edges(&mesh, &mesh.positions), 0, "{table}");
        // Flat faces cut about a thousandth off a curved solid this fine.
        assert!((volume(&mesh) / expected - 1.0).abs() < 2e-3, "{table}: {}", volume(&mesh));
    }
}

#[test]
fn displacement_opens_no_crack_at_the_seam_or_the_poles() {
    let scene = plain(&[
        r#"meshes.shape={ type = "sphere", tessellation = 9 }"#,
        r#"textures.rough={ type = "noise", size = [64, 32], cell = 1 }"#,
        r#"samplers.clamped={ address = "clamp" }"#,
        r#"materials.paint.displacement.map={ texture = "rough", sampler = "clamped" }"#,
    ]);
    let mesh = &scene.meshes()[0];
    let map =
        scene.bind(&scene.materials()[0], Slot::Height).unwrap().typed::<Texture2d>().unwrap();
    let displaced = |uvs: &[_]| -> Vec<_> {
        let heights = uvs
            .iter()
            .map(|&uv: &texmath::glam::Vec2| map.texture.sample_level(&map.sampler, uv, 0.0).x);
        mesh.positions
            .iter()
            .zip(&mesh.normals)
            .zip(heights)
            .map(|((p, n), height)| p + n * height)
            .collect()
    };
    assert_eq!(open_edges(mesh, &displaced(&mesh.height_uvs)), 0);
    assert!(
        open_edges(mesh, &displaced(&mesh.uvs)) > 0,
        "this map must be rough enough to show a crack"
    );
}

#[test]
fn the_teapot_faces_outward() {
    let scene = built_in("rotation", &["settings.wireframes=false"]);
    let teapot = scene.meshes().iter().find(|mesh| mesh.primitives.count() == 992).unwrap();
    assert!(volume(teapot) > 0.0);
    let top = teapot.positions.iter().zip(&teapot.normals).max_by(|a, b| a.0.y.total_cmp(&b.0.y));
    assert!(top.unwrap().1.y > 0.9);
}

#[test]
fn a_fan_covers_its_square_once() {
    let mesh = mesh(r#"{ type = "fan", radius = 5, step = 3 }"#);
    let corners = triangles(&mesh).map(|triangle| triangle.map(|index| mesh.positions[index]));
    assert_eq!(corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).sum::<f32>(), 100.0);
}

#[test]
fn all_corners_of_a_facet_agree() {
    let scene = plain(&[
        r#"meshes.shape={ type = "sphere", tessellation = 4 }"#,
        "materials.paint.shading=flat",
    ]);
    let mesh = &scene.meshes()[0];
    assert_eq!(mesh.primitives.count(), 48);
    for triangle @ [first, ..] in triangles(mesh) {
        let [a, b, c] = triangle.map(|index| mesh.positions[index]);
        assert!(mesh.centres[first].abs_diff_eq((a + b + c) / 3.0, 1e-6));
        assert!(mesh.normals[first].dot(b - a).abs() < 1e-6 && mesh.normals[first].dot(a) > 0.0);
        assert!(
            triangle.iter().all(|&i| (mesh.centres[i], mesh.normals[i])
                == (mesh.centres[first], mesh.normals[first]))
        );
    }
}

#[test]
fn a_wireframe_has_each_edge_once_and_points_each_vertex() {
    let counts = ["wireframe", "points"].map(|mode| {
        let scene = plain(&[
            r#"meshes.shape={ type = "plane", divisions = 2 }"#,
            &format!("materials.paint.raster.mode={mode}"),
        ]);
        (scene.meshes()[0].primitives.corners(), scene.meshes()[0].primitives.count())
    });
    assert_eq!(counts, [(2, 16), (1, 9)]);
}

#[test]
fn midpoints_after_projection_lie_a_quarter_of_the_way_back() {
    let corners = |is_after: bool| {
        let table = format!(
            r#"meshes.shape={{ type = "midpoints", corners = [[0, 0, -1], [0, 2, -3], [-2, -1, -3]], after_projection = {is_after} }}"#
        );
        plain(&[&table, "camera={ position = [0, 0, 0], target = [0, 0, -1] }"]).meshes()[0]
            .positions
            .clone()
    };
    assert_eq!(
        corners(false),
        [vec3(0.0, 1.0, -2.0), vec3(-1.0, 0.5, -3.0), vec3(-1.0, -0.5, -2.0)]
    );
    assert_eq!(
        corners(true),
        [vec3(0.0, 0.5, -1.5), vec3(-1.0, 0.5, -3.0), vec3(-0.5, -0.25, -1.5)]
    );
}

#[test]
fn a_frustum_ends_at_the_near_and_far_planes() {
    let camera =
        "camera={ position = [0, 0, 0], target = [0, 0, -1], fov_degrees = 90, near = 1, far = 3 }";
    let scene = plain(&[r#"meshes.shape={ type = "frustum" }"#, camera]);
    assert_eq!(scene.meshes()[0].primitives.count(), 12);
    for corner in &scene.meshes()[0].positions {
        assert!(
            [1.0, 3.0].iter().any(|&side| corner.abs().abs_diff_eq(Vec3::splat(side), 1e-5))
                && corner.z < 0.0
        );
    }
}
