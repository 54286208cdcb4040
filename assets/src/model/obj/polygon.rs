//! Cutting polygons, which may be concave, into triangles.

use earcut::Earcut;
use texmath::glam::{DVec3, Vec3};

/// Adds to `triangles` those of polygons with these numbers of `corners`.
pub fn triangulate(
    positions: &[Vec3],
    mut corners: &[u32],
    arities: &[u32],
    triangles: &mut Vec<u32>,
) {
    let (mut earcut, mut cut) = (Earcut::new(), Vec::<u32>::new());
    for &arity in arities {
        let polygon;
        (polygon, corners) = corners.split_at(arity as usize);
        let place = |index: u32| positions[index as usize].as_dvec3();
        let area = |[a, b, c]: [u32; 3]| (place(b) - place(a)).cross(place(c) - place(a));
        let fan = polygon[1..].array_windows().map(|&[b, c]| [polygon[0], b, c]);
        let normal: DVec3 = fan.clone().map(area).sum();
        if fan.clone().all(|triangle| area(triangle).dot(normal) >= 0.0) {
            triangles.extend(fan.flatten());
            continue;
        }
        let (x, y) = normal.normalize().any_orthonormal_pair();
        let flat = polygon.iter().map(|&index| [place(index).dot(x), place(index).dot(y)]);
        earcut.earcut(flat, &[], &mut cut);
        for triangle in cut.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|corner| polygon[corner as usize]);
            triangles.extend(if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] });
        }
    }
}
