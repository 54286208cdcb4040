//! The scene at the last two updates, as red and green lines.

use assets::material::Layer;
use assets::{Instance, Mesh, Primitives, Scene};
use cpuraster::{
    Compare, Context, Draw, Fragment, Frame, Needs, Pass, Rasterizer, Shader, State, Vertex,
};
use texmath::glam::{Mat4, UVec2, Vec3, Vec4, vec4};
use texmath::lanes::{Lanes, SimdLevel, Vector4};

use super::camera_group::box_corners;
use super::simulation::Snapshot;

/// Of the update before last, and of the last.
const COLORS: [Vec4; 2] = [vec4(1.0, 0.02, 0.02, 1.0), vec4(0.02, 1.0, 0.02, 1.0)];
/// A finer mesh would be a solid patch, so its bounding box stands for it.
const MAX_PRIMITIVES: usize = 2000;

pub struct Wireframes(Rasterizer);

struct Outline {
    positions: Vec<Vec3>,
    lines: Vec<[u32; 2]>,
}

struct LineShader<'a> {
    positions: &'a [Vec3],
    instances: &'a [Instance],
    clip_from_world: Mat4,
    color: Vec4,
}

impl Wireframes {
    pub fn new(simd: SimdLevel) -> Self {
        Self(Rasterizer::new(simd))
    }

    /// A frame that is clear but for the lines.
    pub fn draw(&mut self, scene: &Scene, size: UVec2, poses: [Snapshot; 2]) -> Frame {
        let lists = poses.map(|pose| scene.seen_from(pose.viewpoint.as_ref(), pose.seconds, size));
        let outlines = lists.each_ref().map(|list| {
            let meshes = (0..scene.meshes().len()).map(|index| scene.mesh(list, index));
            meshes.map(Outline::new).collect::<Vec<_>>()
        });
        let is_solid =
            |draw: &&assets::Draw| scene.materials()[draw.material].layer() != Layer::Sky;
        let mut shaders = Vec::new();
        for ((list, outlines), color) in lists.iter().zip(&outlines).zip(COLORS) {
            for draw in list.draws.iter().filter(is_solid) {
                let (Outline { positions, lines }, view) =
                    (&outlines[draw.mesh], &list.views[draw.view]);
                let instances =
                    &list.instances[draw.instances.start as usize..][..draw.instances.len()];
                let shader = LineShader {
                    positions,
                    instances,
                    clip_from_world: view.clip_from_world,
                    color,
                };
                shaders.push((shader, lines, view.scissor(size)));
            }
        }
        let state = State { depth_compare: Compare::Always, ..State::default() };
        let draws = shaders.iter().map(|(shader, lines, [start, end])| {
            let draw = Draw::lines(shader, lines).with_instances(shader.instances.len() as u32);
            draw.with_state(state).with_scissor(*start, *end)
        });
        let mut frame = Frame::new(size.x, size.y).expect("the size is a frame's");
        let pass = Pass { clear_color: Vec4::ZERO, draws: draws.collect(), ..Pass::default() };
        self.0.render(&pass, &mut frame);
        frame
    }
}

impl Outline {
    fn new(mesh: &Mesh) -> Self {
        let lines = match &mesh.primitives {
            Primitives::Triangles(triangles) if triangles.len() <= MAX_PRIMITIVES => {
                triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect()
            }
            Primitives::Lines(lines) if lines.len() <= MAX_PRIMITIVES => lines.clone(),
            _ => {
                let edges = (0..8).flat_map(|corner| [1, 2, 4].map(|axis| [corner, corner | axis]));
                let lines = edges.filter(|[start, end]| start != end).collect();
                return Self { positions: box_corners(mesh).into(), lines };
            }
        };
        Self { positions: mesh.positions.clone(), lines }
    }
}

impl Shader for LineShader<'_> {
    fn needs(&self) -> Needs {
        Needs::default()
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        _: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let world_from_object = self.instances[vertex.instance as usize].world_from_object;
        let position = vertex.fetch(self.positions).extend(F::splat(1.0));
        cx.transform(&(self.clip_from_world * world_from_object), position)
    }

    #[inline(always)]
    fn fragment<F: Lanes>(&self, _: &mut impl Context<F>, _: &mut Fragment<F>) -> Vector4<F> {
        Vector4::splat(self.color)
    }
}
