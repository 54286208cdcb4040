//! What a stage's variables have to be bound to.

use naga::common::wgsl::{TypeContext, address_space_str};
use naga::{
    AddressSpace, GlobalVariable, ImageClass, ImageDimension, Module, ScalarKind, StorageAccess,
    StorageFormat, TypeInner,
};
use texmath::{Format, SampleType, ViewDimension};
use texmath_wgsl::Parsed;

use super::state::{EntryPoint, Interface, Memory, Result};
use crate::ir::Space;
use crate::resource::{BindingType, Global, TextureType};

impl Interface {
    /// Adds those that a `stage` uses.
    pub fn add_resources(&mut self, file: &Parsed, stage: &EntryPoint) -> Result<()> {
        let (module, used) = (&stage.module, stage.info.get_entry_point(stage.entry_point));
        for (handle, global) in module.global_variables.iter() {
            let is_bound = !matches!(global.space, AddressSpace::Private | AddressSpace::WorkGroup);
            if !is_bound || used[handle].is_empty() {
                continue;
            }
            let line = file.line(module.global_variables.get_span(handle)).unwrap_or(1);
            let ty = binding_type(module, global).ok_or_else(|| {
                file.unsupported(line, format_args!("`{}`", description(module, global)))
            })?;
            let list = match ty {
                BindingType::StorageBuffer(_) | BindingType::StorageTexture(..) => {
                    &mut self.storage
                }
                _ => &mut self.resources,
            };
            let name = global.name.clone().unwrap_or_default();
            if !list.iter().any(|known| known.is(module, global)) {
                let binding = global.binding.map(|it| [it.group, it.binding]);
                list.push(Global { name, binding, ty, line });
            }
        }
        Ok(())
    }

    /// Where a variable that has been added is.
    pub(super) fn find(&self, module: &Module, global: &GlobalVariable) -> (Memory, &Global) {
        let is_it = |each: &Global| each.is(module, global);
        if let Some(index) = self.storage.iter().position(is_it) {
            return (Memory::Writable(Space::Storage(index as u16)), &self.storage[index]);
        }
        let index = self.resources.iter().position(is_it).expect("the interface lists them all");
        (Memory::ReadOnly(index as u32), &self.resources[index])
    }
}

impl Global {
    /// Two stages may be of different files, so a name alone does not tell.
    fn is(&self, module: &Module, global: &GlobalVariable) -> bool {
        self.name == global.name.as_deref().unwrap_or_default()
            && self.binding == global.binding.map(|it| [it.group, it.binding])
            && Some(self.ty) == binding_type(module, global)
    }
}

fn binding_type(module: &Module, global: &GlobalVariable) -> Option<BindingType> {
    let ty = &module.types[global.ty].inner;
    let size = || ty.size(module.to_ctx()) as usize;
    Some(match (global.space, ty) {
        (_, TypeInner::BindingArray { .. }) => return None,
        (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => {
            BindingType::StorageBuffer(size())
        }
        (AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Immediate, _) => {
            BindingType::Buffer(size())
        }
        (_, &TypeInner::Sampler { comparison }) => BindingType::Sampler { compares: comparison },
        (_, &TypeInner::Image { class: ImageClass::Storage { format, access }, .. })
            if access != StorageAccess::LOAD =>
        {
            BindingType::StorageTexture(texture_type(ty)?.dimension, texel_format(format)?)
        }
        _ => BindingType::Texture(texture_type(ty)?),
    })
}

fn description(module: &Module, global: &GlobalVariable) -> String {
    match (global.space, &module.types[global.ty].inner) {
        (AddressSpace::Handle, _) | (_, TypeInner::BindingArray { .. }) => {
            module.to_ctx().type_to_string(global.ty)
        }
        (space, _) => format!("var<{}>", address_space_str(space).0.unwrap_or_default()),
    }
}

/// How a type is read, if it is a texture.
pub fn texture_type(ty: &TypeInner) -> Option<TextureType> {
    let &TypeInner::Image { dim, arrayed, class } = ty else { return None };
    let sample_type = match class {
        ImageClass::Sampled { kind: ScalarKind::Sint, .. } => SampleType::Sint,
        ImageClass::Sampled { kind: ScalarKind::Uint, .. } => SampleType::Uint,
        ImageClass::Sampled { .. } | ImageClass::External => SampleType::Float,
        ImageClass::Depth { .. } => SampleType::Depth,
        ImageClass::Storage { format, .. } => texel_format(format)?.sample_type(),
    };
    let dimension = match (dim, arrayed, class.is_multisampled()) {
        (ImageDimension::D1, false, _) => ViewDimension::D1,
        (ImageDimension::D2, false, false) => ViewDimension::D2,
        // Each sample is a layer.
        (ImageDimension::D2, true, false) | (ImageDimension::D2, false, true) => {
            ViewDimension::D2Array
        }
        (ImageDimension::D3, ..) => ViewDimension::D3,
        (ImageDimension::Cube, false, _) => ViewDimension::Cube,
        (ImageDimension::Cube, true, _) => ViewDimension::CubeArray,
        _ => return None,
    };
    Some(TextureType { dimension, sample_type })
}

pub fn texel_format(format: StorageFormat) -> Option<Format> {
    macro_rules! table {
        ($($Same:ident)*; $($Theirs:ident = $Ours:ident),*) => {
            match format {
                $(StorageFormat::$Same => Some(Format::$Same),)*
                $(StorageFormat::$Theirs => Some(Format::$Ours),)*
                StorageFormat::R64Uint => None,
            }
        };
    }
    table!(
        R8Snorm R8Uint R8Sint Rg8Snorm Rg8Uint Rg8Sint Rgba8Snorm Rgba8Uint Rgba8Sint
        R16Snorm R16Uint R16Sint R16Float Rg16Snorm Rg16Uint Rg16Sint Rg16Float
        Rgba16Snorm Rgba16Uint Rgba16Sint Rgba16Float Rgb10a2Uint
        R32Uint R32Sint R32Float Rg32Uint Rg32Sint Rg32Float Rgba32Uint Rgba32Sint Rgba32Float;
        R8Unorm = R8, Rg8Unorm = Rg8, Rgba8Unorm = Rgba8, Bgra8Unorm = Bgra8,
        R16Unorm = R16, Rg16Unorm = Rg16, Rgba16Unorm = Rgba16,
        Rgb10a2Unorm = Rgb10a2, Rg11b10Ufloat = Rg11b10Float
    )
}
