//! From a draw list to a pass.

use assets::material::Material;
use assets::{DrawList, Primitives, Scene};

use super::atmosphere::AtmosphereShader;
use super::common::DrawInputs;
use super::pbr::PbrShader;
use super::sky::SkyShader;
use super::surface::SurfaceShader;
use super::unlit::UnlitShader;
use super::water::WaterShader;
use super::wgsl;
use crate::wgsl::Error;
use crate::{Draw, Pass, Program};

/// The shaders of one frame of a scene.
///
/// ```
/// use cpuraster::scene::Shaders;
/// use cpuraster::{Frame, Rasterizer};
///
/// let scene = assets::Scene::load("checker", &[])?;
/// let mut frame = Frame::new(320, 180)?;
/// let list = scene.at(0.0, frame.size());
/// Rasterizer::default().render(&Shaders::new(&scene, &list)?.pass(), &mut frame);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Shaders<'a> {
    scene: &'a Scene,
    list: &'a DrawList,
    shaders: Vec<Box<dyn AnyShader + 'a>>,
}

/// A shader whose type is erased.
trait AnyShader: Sync {
    fn draw<'a>(&'a self, primitives: &'a Primitives) -> Draw<'a>;
}

impl<S: Program> AnyShader for S {
    fn draw<'a>(&'a self, primitives: &'a Primitives) -> Draw<'a> {
        match primitives {
            Primitives::Triangles(triangles) => Draw::new(self, triangles),
            Primitives::Lines(lines) => Draw::lines(self, lines),
            Primitives::Points(points) => Draw::points(self, points),
        }
    }
}

impl<'a> Shaders<'a> {
    /// The shaders for `list`, which must come from `scene`. Only a WGSL material can fail.
    pub fn new(scene: &'a Scene, list: &'a DrawList) -> Result<Self, Error> {
        let shaders = list.draws.iter().map(|draw| -> Result<Box<dyn AnyShader>, Error> {
            let inputs = DrawInputs::new(scene, list, draw);
            Ok(match &scene.materials()[draw.material] {
                Material::Surface(material) => Box::new(SurfaceShader::new(inputs, material)),
                Material::Pbr(material) => Box::new(PbrShader::new(inputs, material)),
                Material::Unlit(material) => Box::new(UnlitShader::new(inputs, material)),
                Material::Water(material) => Box::new(WaterShader::new(inputs, material)),
                Material::Atmosphere(material) => Box::new(AtmosphereShader { inputs, material }),
                Material::Sky(material) => Box::new(SkyShader::new(inputs, material)),
                Material::Wgsl(_) => Box::new(wgsl::bind(scene, list, draw)?),
            })
        });
        Ok(Self { scene, list, shaders: shaders.collect::<Result<_, _>>()? })
    }

    /// The frame, to render or to replay.
    pub fn pass(&self) -> Pass<'_> {
        let draws = self.list.draws.iter().zip(&self.shaders).map(|(draw, shader)| {
            let module = self.scene.materials()[draw.material].module();
            let own = module.and_then(|module| module.primitives.as_ref());
            let geometry = shader.draw(own.unwrap_or(&self.scene.meshes()[draw.mesh].primitives));
            let [start, end] = self.list.views[draw.view].scissor(self.list.size);
            let whole = geometry.with_instances(draw.instances.len() as u32).with_state(draw.state);
            if end - start == self.list.size { whole } else { whole.with_scissor(start, end) }
        });
        Pass {
            clear_color: self.list.background.extend(1.0),
            clear_depth: self.list.clear_depth,
            multisample: self.scene.target().multisample,
            draws: draws.collect(),
        }
    }
}
