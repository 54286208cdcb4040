//! Materials that are WGSL files.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use assets::material::wgsl::{Attribute, AttributeData, Contents, Module};
use assets::{Draw, DrawList, Scene};

use crate::wgsl::{Compiled, Error, Interpreter, Resource, VertexBuffer};

/// The code of one of a scene's shaders. It is compiled once, and kept while the scene is loaded.
pub fn compiled(scene: &Scene, module: &Arc<Module>) -> Result<Compiled, Error> {
    static KEPT: Mutex<Vec<(Weak<Module>, bool, Compiled)>> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let (key, multisample) = (Arc::downgrade(module), scene.target().multisample);
    if let Some((.., found)) = kept.iter().find(|it| it.0.ptr_eq(&key) && it.1 == multisample) {
        return Ok(found.clone());
    }
    let Module { parsed, entry_points: [vertex, fragment], overrides, .. } = &**module;
    let compiled =
        Compiled::from_parsed(parsed.clone(), [vertex, fragment], overrides, multisample)?;
    compiled.check_replayable()?;
    kept.retain(|(module, ..)| module.strong_count() > 0);
    kept.push((key, multisample, compiled.clone()));
    Ok(compiled)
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
        Some(vertex_buffer(attribute, scene, list, draw))
    })
}

/// What a vertex stage reads of `attribute` in one `draw` of a scene.
pub fn vertex_buffer<'a>(
    attribute: Attribute,
    scene: &'a Scene,
    list: &'a DrawList,
    draw: &Draw,
) -> VertexBuffer<'a> {
    let instances = &list.instances[draw.instances.start as usize..draw.instances.end as usize];
    let AttributeData { words, stride, components } =
        attribute.data(scene.mesh(list, draw.mesh), instances);
    VertexBuffer { words, stride, components, per_instance: attribute.column().is_some() }
}
