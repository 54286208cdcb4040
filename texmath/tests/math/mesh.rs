use proptest::collection::vec;
use proptest::prelude::*;
use texmath::glam::{Vec2, Vec3, Vec4};
use texmath::spherical::uv_to_direction;
use texmath::tbn::{Frame, MeshError, mesh_tangents};

use crate::support::*;

/// How far `mesh_tangents` lets a tangent stray from unit length, or from its normal's plane.
const SLACK: f64 = 1e-4;

/// The uvs and triangles of a grid, counter-clockwise as the image is seen.
fn grid(columns: u32, rows: u32) -> (Vec<Vec2>, Vec<u32>) {
    let (stride, size) = (columns + 1, Vec2::new(columns as f32, rows as f32));
    let uv = |at: u32| Vec2::new((at % stride) as f32, (at / stride) as f32) / size;
    let cells = (0..rows * stride).filter(|at| at % stride != columns);
    let quad = |at| [at, at + stride, at + 1, at + 1, at + stride, at + stride + 1];
    ((0..stride * (rows + 1)).map(uv).collect(), cells.flat_map(quad).collect())
}

/// The image on the plane z = 0, the right way up.
fn flat(uvs: &[Vec2]) -> Vec<Vec3> {
    uvs.iter().map(|uv| Vec3::new(uv.x, -uv.y, 0.0)).collect()
}

#[test]
fn a_spheres_tangents_are_its_own_frame() {
    const COLUMNS: u32 = 64;
    let (uvs, indices) = grid(COLUMNS, 32);
    let positions: Vec<_> = uvs.iter().copied().map(uv_to_direction).collect();
    let mesh = mesh_tangents(&positions, &positions, &uvs, &indices).unwrap();
    // At the seam a vertex sees only the faces on one side, which lean by half of a cell.
    let half_cell = std::f64::consts::PI / f64::from(COLUMNS);
    for (&uv, &tangent) in uvs.iter().zip(&mesh.tangents).filter(|(uv, _)| uv.y % 1.0 != 0.0) {
        assert_near(tangent, Frame::on_sphere(uv).tangent.extend(1.0), half_cell);
    }
}

#[test]
fn a_mirror_line_splits_its_vertices_and_flips_the_sign() {
    let (mut uvs, indices) = grid(2, 1);
    let mut positions = flat(&uvs);
    uvs.iter_mut().for_each(|uv| uv.x = 0.5 - (uv.x - 0.5).abs());
    let mesh = mesh_tangents(&positions, &[Vec3::Z; 6], &uvs, &indices).unwrap();
    assert_eq!(mesh.copied_from, [1, 4]);

    mesh.extend_attribute(&mut positions).unwrap();
    for (corner, (&new, &old)) in mesh.indices.iter().zip(&indices).enumerate() {
        let (tangent, side) = (mesh.tangents[new as usize], if corner < 6 { 1.0 } else { -1.0 });
        assert_eq!(positions[new as usize], positions[old as usize]);
        assert_eq!(tangent, Vec4::new(side, 0.0, 0.0, side));
        assert_eq!(Frame::from_tangent(Vec3::Z, tangent).bitangent, Vec3::Y);
    }
    assert!(mesh.extend_attribute(&mut positions).is_err(), "it was extended already");
}

#[test]
fn collapsed_triangles_change_nothing() {
    let (uvs, indices) = grid(2, 2);
    let positions: Vec<_> = uvs.iter().map(|uv| uv.extend(uv.x * uv.y)).collect();
    let with_collapsed = [&[4, 4, 0, 8, 8, 8], &indices[..]].concat();
    let [plain, padded] = [&indices, &with_collapsed]
        .map(|indices| mesh_tangents(&positions, &[Vec3::Z; 9], &uvs, indices).unwrap());
    assert_eq!((padded.tangents, padded.indices), (plain.tangents, with_collapsed));
}

#[test]
fn three_equal_uvs_give_an_orthonormal_frame() {
    for normal in Vec3::AXES {
        let positions =
            [Vec3::ZERO, normal.any_orthonormal_pair().0, normal.any_orthonormal_pair().1];
        let mesh = mesh_tangents(&positions, &[normal; 3], &[Vec2::ONE; 3], &[0, 1, 2]).unwrap();
        for tangent in mesh.tangents {
            let frame = Frame::from_tangent(normal, tangent);
            assert_near(frame.to_mat3().determinant().abs(), 1.0, ROUNDING);
        }
    }
}

#[test]
fn buffers_that_do_not_fit_are_errors_that_say_how() {
    let message = |normals: usize, uvs: usize, indices: &[u32]| {
        let result =
            mesh_tangents(&[Vec3::X; 3], &vec![Vec3::Z; normals], &vec![Vec2::X; uvs], indices);
        result.as_ref().map_err(MeshError::to_string).unwrap_err()
    };
    assert_eq!(message(2, 3, &[]), "the mesh has 3 vertices, but 2 normals");
    assert_eq!(message(3, 4, &[]), "the mesh has 3 vertices, but 4 uvs");
    assert_eq!(message(3, 3, &[0, 1, 3]), "the mesh has 3 vertices, but uses index 3");
    assert!(message(3, 3, &[0, 1]).starts_with("the mesh has 2 indices"));
}

#[test]
fn an_empty_mesh_has_no_tangents() {
    let mesh = mesh_tangents(&[Vec3::X; 0], &[Vec3::X; 0], &[Vec2::X; 0], &[]).unwrap();
    assert!(mesh.tangents.is_empty() && mesh.indices.is_empty());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_planes_tangents_are_its_derivative_frame(q in rotation(), scale in vec2(2.0)) {
        let (uvs, indices) = grid(2, 2);
        let positions: Vec<_> = flat(&uvs).into_iter().map(|point| q * point).collect();
        let uvs: Vec<_> = uvs.into_iter().map(|uv| uv * (scale + scale.signum())).collect();
        let mesh = mesh_tangents(&positions, &[q * Vec3::Z; 9], &uvs, &indices).unwrap();
        assert_eq!(mesh.indices, indices);

        let expected = Frame::from_derivatives(q * Vec3::Z, [positions[1], positions[3]], [uvs[1], uvs[3]]);
        for tangent in mesh.tangents {
            let frame = Frame::from_tangent(q * Vec3::Z, tangent);
            assert_near(frame.tangent, expected.tangent, ROUNDING);
            assert_near(frame.bitangent, expected.bitangent, ROUNDING);
        }
    }

    #[test]
    fn any_mesh_gets_unit_tangents_across_its_normals(
        vertices in vec((hard_array::<3>(), hard_array::<3>(), hard_array::<2>()), 6),
        triangles in vec(prop::array::uniform3(0u32..6), 0..12),
    ) {
        let (positions, mut normals, uvs): (Vec<_>, Vec<_>, Vec<_>) = vertices.into_iter().collect();
        let mesh = mesh_tangents(&positions, &normals, &uvs, triangles.as_flattened()).unwrap();
        mesh.extend_attribute(&mut normals).unwrap();
        assert!(mesh.indices.iter().all(|&index| (index as usize) < normals.len()));
        for (tangent, normal) in mesh.tangents.into_iter().zip(normals) {
            assert_near(Vec2::new(tangent.truncate().length(), tangent.w.abs()), Vec2::ONE, SLACK);
            let normal = Vec3::from(normal).as_dvec3().normalize_or_zero();
            assert_near(normal.dot(tangent.truncate().as_dvec3()), 0.0, SLACK);
        }
    }
}
