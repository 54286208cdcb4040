//! Materials that are WGSL files.

use assets::material::wgsl::{Attribute, AttributeData, Contents, Module};
use assets::{Draw, DrawList, Scene, Texture};

use crate::wgsl::{AnyTexture, Compiled, Error, Interpreter, Resource, Source, VertexBuffer};

/// The code of one of a scene's shaders, which is compiled the first time that it is asked for.
pub fn compiled<'a>(scene: &Scene, module: &'a Module) -> Result<&'a Compiled, Error> {
    let Module { path, text, library, entry_points: [vertex, fragment], overrides, .. } = module;
    let (entry_points, is_multisampled) = ([&**vertex, fragment], scene.target().multisample);
    let source = Source { path, text, library, entry_points, overrides, is_multisampled };
    let kept = module.compiled.get_or_init(|| Box::new(Compiled::new(&source)));
    let compiled: &Result<_, Error> = kept.downcast_ref().expect("nothing else is kept there");
    compiled.as_ref().map_err(Clone::clone)
}

pub fn bind<'a>(
    scene: &'a Scene,
    list: &'a DrawList,
    draw: &Draw,
) -> Result<Interpreter<'a>, Error> {
    let module = scene.materials()[draw.material].module().expect("it is a WGSL material");
    let resource = |name: &str| {
        Some(match &module.bindings.iter().find(|binding| binding.name == name)?.contents {
            Contents::Uniform(buffer) | Contents::Storage(buffer) => {
                Resource::Buffer(buffer.bytes(list, draw))
            }
            Contents::Texture(name) => Resource::Texture(scene.texture(name).into()),
            Contents::Sampler(name) => Resource::Sampler(scene.sampler(name.as_deref())),
        })
    };
    compiled(scene, module)?.bind(resource, |_, location| {
        let &(_, attribute) = module.attributes.iter().find(|(own, _)| *own == location)?;
        Some(VertexBuffer::of(attribute, scene, list, draw))
    })
}

impl<'a> VertexBuffer<'a> {
    /// What a vertex stage reads of `attribute` in one `draw` of a scene.
    pub fn of(attribute: Attribute, scene: &'a Scene, list: &'a DrawList, draw: &Draw) -> Self {
        let instances = &list.instances[draw.instances.start as usize..draw.instances.end as usize];
        let AttributeData { words, stride, components } =
            attribute.data(scene.mesh(list, draw.mesh), instances);
        Self { words, stride, components, per_instance: attribute.column().is_some() }
    }
}

impl<'a> From<&'a Texture> for AnyTexture<'a> {
    fn from(texture: &'a Texture) -> Self {
        match texture {
            Texture::D1(texture) => Self::D1(texture),
            Texture::D2(texture) => Self::D2(texture),
            Texture::D3(texture) => Self::D3(texture),
            Texture::Cube(texture) => Self::Cube(texture),
        }
    }
}
