//! `harness export --baked`, read as `docs/export.md` says, with none of the project's code.

use image::RgbaImage;
use serde_json::Value;
use texmath::glam::{DMat4, DVec2, DVec3, DVec4, Vec4Swizzles, dvec2};

use crate::support::Folder;

/// Two turned cubes in nested transforms, with colours from their uvs.
const CUBES: &str = r#"
    version = 1
    background = [0, 0, 1]
    camera.position = [1, 1.5, 3]
    textures.board = { type = "checker", size = 8, squares = 2 }
    samplers.blocks = { mag_filter = "nearest", min_filter = "nearest", lod_max = 0 }
    meshes.cube.type = "cube"
    materials.paint = { type = "unlit", color_map = { texture = "board", sampler = "blocks", scale = [2, 1] } }

    [nodes.outer]
    mesh = "cube"
    material = "paint"
    rotation = { axis = [0, 1, 0], degrees_per_second = 25 }
    children.inner = { mesh = "cube", material = "paint", translation = [0.8, 0.3, 0.1] }
"#;

struct Baked {
    folder: Folder,
    place: String,
    frame: Value,
}

impl Baked {
    fn new(folder: Folder, scene_and_options: &str) -> Self {
        let printed = folder.run(&format!("export {scene_and_options} --baked -o out"), 0);
        let index = printed.stdout.lines().last().unwrap();
        let place = index.strip_suffix("frame.json").unwrap().to_owned();
        Self { frame: folder.json(index), folder, place }
    }

    fn path(&self, file: &Value) -> String {
        format!("{}{}", self.place, file.as_str().unwrap())
    }

    fn array<T>(&self, file: &Value, decode: fn([u8; 4]) -> T) -> Vec<T> {
        self.folder.bytes(&self.path(file)).as_chunks().0.iter().copied().map(decode).collect()
    }

    fn floats(&self, file: &Value) -> Vec<f64> {
        self.array(file, |bytes| f32::from_le_bytes(bytes).into())
    }

    /// Each triangle of a draw, as three clip positions with their uvs.
    fn triangles(&self, draw: &Value) -> Vec<[(DVec4, DVec2); 3]> {
        let (mesh, view) = (
            &self.frame["meshes"][whole(&draw["mesh"])],
            &self.frame["views"][whole(&draw["view"])],
        );
        let [positions, uvs] = ["positions", "uvs"].map(|key| self.floats(&mesh[key]));
        let (indices, instances) = (
            self.array(&mesh["indices"], u32::from_le_bytes),
            self.floats(&self.frame["instances"]),
        );
        let mut triangles = Vec::new();
        for instance in whole(&draw["instances"]["start"])..whole(&draw["instances"]["end"]) {
            let matrix = DMat4::from_cols_slice(&numbers(&view["clip_from_world"]))
                * DMat4::from_cols_slice(&instances[28 * instance..]);
            let corner = |index: u32| {
                let position = DVec3::from_slice(&positions[3 * index as usize..]);
                (matrix * position.extend(1.0), DVec2::from_slice(&uvs[2 * index as usize..]))
            };
            triangles.extend(indices.as_chunks().0.iter().map(|triangle| triangle.map(corner)));
        }
        triangles
    }
}

fn whole(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

/// The depth and uv of a triangle at a point in normalised device coordinates, if it is there.
fn hit(triangle: &[(DVec4, DVec2); 3], point: DVec2) -> Option<(f64, DVec2)> {
    let [a, b, c] = triangle.map(|(clip, _)| clip.xy() - point * clip.w);
    let weights = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
    let total: f64 = weights.iter().sum();
    let clip: DVec4 = (0..3).map(|i| triangle[i].0 * weights[i]).sum();
    let uv: DVec2 = (0..3).map(|i| triangle[i].1 * weights[i]).sum();
    weights.iter().all(|&weight| weight >= 0.0).then(|| (clip.z / clip.w, uv / total))
}

#[test]
fn a_renderer_of_ones_own_draws_the_baked_frame_and_passes() {
    let folder = Folder::new();
    folder.write("cubes.toml", CUBES);
    let baked = Baked::new(folder, "cubes.toml --size 90x60 --time 2");
    let (frame, folder) = (&baked.frame, &baked.folder);

    let [draw] = &frame["draws"].as_array().unwrap()[..] else { panic!("{frame}") };
    let map = &frame["materials"][whole(&draw["material"])]["maps"]["color"];
    assert_eq!(
        [&map["sampler"]["mag_filter"], &map["sampler"]["address_u"]],
        ["nearest", "repeat"]
    );
    let level = &frame["textures"][map["texture"].as_str().unwrap()]["levels"][0];
    let (texels, scale) =
        (folder.picture(&baked.path(&level["file"])), DVec2::from_slice(&numbers(&map["scale"])));

    let (triangles, [width, height]) =
        (baked.triangles(draw), ["width", "height"].map(|key| whole(&frame[key]) as u32));
    let picture = RgbaImage::from_fn(width, height, |x, y| {
        let centre = (dvec2(x.into(), y.into()) + 0.5) / dvec2(width.into(), height.into());
        let hits = triangles
            .iter()
            .filter_map(|triangle| hit(triangle, (centre - 0.5) * dvec2(2.0, -2.0)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or([0, 0, 255, 255].into(), |(_, uv)| {
            texels[((uv * scale).fract() * f64::from(texels.width())).as_uvec2().into()]
        })
    });
    picture.save(folder.path("mine.png")).unwrap();
    folder.run("diff cubes.toml --time 2 --image mine.png", 0);
    folder.run("diff cubes.toml --time 2.1 --image mine.png", 1);
}

#[test]
fn every_built_in_scene_bakes_to_files_of_the_stated_sizes() {
    const COMPONENTS: [(&str, usize); 8] = [
        ("positions", 3),
        ("normals", 3),
        ("tangents", 4),
        ("uvs", 2),
        ("height_uvs", 2),
        ("second_uvs", 2),
        ("colors", 4),
        ("centres", 3),
    ];
    for scene in assets::BUILT_IN {
        let baked = Baked::new(Folder::new(), scene.name);
        for mesh in baked.frame["meshes"].as_array().unwrap() {
            let (count, indices) =
                (whole(&mesh["vertex_count"]), baked.array(&mesh["indices"], u32::from_le_bytes));
            assert!(indices.iter().all(|&index| (index as usize) < count));
            assert_eq!(indices.len() % whole(&mesh["corners"]), 0);
            for (key, components) in COMPONENTS {
                assert_eq!(
                    baked.floats(&mesh[key]).len(),
                    count * components,
                    "{}: {key}",
                    scene.name
                );
            }
        }
        for texture in baked.frame["textures"].as_object().unwrap().values() {
            for level in texture["levels"].as_array().unwrap() {
                let [x, y, z] = [0, 1, 2].map(|axis| whole(&level["size"][axis]) as u32);
                let file = baked.folder.path(&baked.path(&level["file"]));
                assert_eq!(image::image_dimensions(file).unwrap(), (x, y * z));
            }
        }
        let last = baked.frame["draws"].as_array().unwrap().last().unwrap();
        assert_eq!(
            baked.floats(&baked.frame["instances"]).len(),
            28 * whole(&last["instances"]["end"])
        );
    }
}
