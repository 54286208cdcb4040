//! Terrain that the GPU displaces, and the same heights on the CPU.

use gpurender::wgpu::BindingResource;
use gpurender::{Experiment, Gpu, GpuError};
use texmath::glam::{UVec2, Vec2};
use texmath::interpolation::{barycentrics, interpolate};
use texmath::{Format, Sampler, Texture2d};

/// The side of the height map, in texels.
const TEXELS: u32 = 101;
/// The side of the mesh, in cells. It is coarser than the map, as it is in most games.
const CELLS: u32 = 32;
/// The side of the GPU's picture. Every vertex falls on a pixel's corner, so snapping moves none.
pub const PIXELS: u32 = 8 * CELLS;
/// The height, in metres, of a texel of 1.
const HEIGHT_SCALE: f32 = 10.0;
const SAMPLER: Sampler = Sampler::BILINEAR_CLAMP;

/// The two heights of one place, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Heights {
    /// What the height map says.
    pub sampled: f32,
    /// Where the triangles are. They know the map only at their corners, so this is where feet go.
    pub drawn: f32,
}

pub struct Terrain {
    map: Texture2d,
    /// The largest difference between neighbouring texels.
    contrast: f32,
}

impl Terrain {
    /// Hills, with ridges that are too fine for the mesh.
    pub fn hills() -> Self {
        let height = |index: u32| {
            let Vec2 { x, y } = UVec2::new(index % TEXELS, index / TEXELS).as_vec2();
            0.5 + 0.4 * (0.11 * x).sin() * (0.07 * y).cos() + 0.04 * (0.9 * x + 0.5 * y).sin()
        };
        let values: Vec<_> = (0..TEXELS * TEXELS).map(height).collect();
        let row = TEXELS as usize;
        let across = values.chunks(row).flat_map(|row| row.iter().zip(&row[1..]));
        let neighbours = across.chain(values.iter().zip(&values[row..]));
        Self {
            contrast: neighbours.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max),
            map: Texture2d::from_linear(TEXELS, TEXELS, Format::R16Float, &values)
                .expect("there is one value for each texel"),
        }
    }

    /// The heights at `uv`, with no help from the GPU.
    pub fn heights(&self, uv: Vec2) -> Heights {
        let sample = |uv: Vec2| self.map.sample_level(&SAMPLER, uv, 0.0).x * HEIGHT_SCALE;
        let in_cells = uv * CELLS as f32;
        let cell = in_cells.floor().clamp(Vec2::ZERO, Vec2::splat(CELLS as f32 - 1.0));
        // The shader cuts each cell along this diagonal.
        let third = if (in_cells - cell).element_sum() < 1.0 { Vec2::ZERO } else { Vec2::ONE };
        let corners = [Vec2::X, Vec2::Y, third].map(|corner| (cell + corner) / CELLS as f32);
        Heights {
            sampled: sample(uv),
            drawn: interpolate(corners.map(sample), barycentrics(corners, uv)),
        }
    }

    /// How far, in metres, either height may be from the GPU's.
    ///
    /// A GPU keeps 8 bits of the filter's weight on each of two axes (Direct3D, Vulkan 1.4), and may
    /// round the result to the texture's format, whose steps below 1 are at most 2⁻¹¹. A drawn height
    /// is a weighted mean of three such samples, so its error is no larger.
    pub fn bound(&self) -> f32 {
        (2.0 * self.contrast / 256.0 + 1.0 / 2048.0) * HEIGHT_SCALE
    }

    /// Draws the terrain from above, and returns the uv and the GPU's heights at each pixel.
    pub fn survey(&self, gpu: &Gpu) -> Result<Vec<(Vec2, Heights)>, GpuError> {
        let constants = format!("const CELLS = {CELLS}u; const HEIGHT_SCALE = {HEIGHT_SCALE:?}f;");
        let (map, sampler) = (gpu.texture(&self.map)?, gpu.sampler(&SAMPLER));
        let picture = Experiment {
            wgsl: &[texmath::wgsl::ALL, &constants, include_str!("terrain.wgsl")].concat(),
            size: UVec2::splat(PIXELS),
            vertex_count: Some(6 * CELLS * CELLS),
            resources: &[BindingResource::TextureView(&map), BindingResource::Sampler(&sampler)],
        };
        let uv =
            |index| (UVec2::new(index % PIXELS, index / PIXELS).as_vec2() + 0.5) / PIXELS as f32;
        let pixels = (0..).zip(picture.floats(gpu)?);
        Ok(pixels
            .map(|(index, pixel)| (uv(index), Heights { sampled: pixel.x, drawn: pixel.y }))
            .collect())
    }
}
