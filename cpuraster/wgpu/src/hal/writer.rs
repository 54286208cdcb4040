//! Writing a module that has no text of its own, such as one from SPIR-V, as WGSL.

use super::naga::back::wgsl;
use super::naga::{self, Binding, BuiltIn, Expression, Module, Type, TypeInner};
use crate::command::IMMEDIATES_SLOT;

/// Past the limit on a stage's outputs, so that no fragment stage reads it.
const UNREAD_LOCATION: u32 = 1000;

/// Its overrides must have been filled in. What the writer gets wrong or refuses is replaced first.
pub fn wgsl(module: &Module, info: &naga::valid::ModuleInfo) -> Result<String, wgsl::Error> {
    let mut module = module.clone();
    immediates_to_storage(&mut module);
    resolve_array_lengths(&mut module);
    unbind_point_size(&mut module);
    compare_for_nan(&mut module);
    wgsl::write_string(&module, info, wgsl::WriterFlags::empty())
}

/// Only wgpu 30 allows arrays among immediates. Storage has the same layout.
fn immediates_to_storage(module: &mut Module) {
    let globals = module.global_variables.iter_mut();
    for (_, global) in globals.filter(|(_, it)| it.space == naga::AddressSpace::Immediate) {
        let [group, binding] = IMMEDIATES_SLOT;
        global.space = naga::AddressSpace::Storage { access: naga::StorageAccess::LOAD };
        global.binding = Some(naga::ResourceBinding { group, binding });
    }
}

/// An array whose length is an override gets a number.
fn resolve_array_lengths(module: &mut Module) {
    change_types(module, |module, inner| {
        let &TypeInner::Array { base, size: size @ naga::ArraySize::Pending(_), stride } = inner
        else {
            return None;
        };
        let Ok(naga::proc::IndexableLength::Known(length)) = size.resolve(module.to_ctx()) else {
            return None;
        };
        Some(TypeInner::Array {
            base,
            size: naga::ArraySize::Constant(length.try_into().ok()?),
            stride,
        })
    });
    module.overrides.clear();
}

/// Vulkan has a program that draws points write their size. In WebGPU it is always one pixel.
fn unbind_point_size(module: &mut Module) {
    change_types(module, |_, inner| {
        let TypeInner::Struct { members, span } = inner else { return None };
        let mut members = members.clone();
        let size = members
            .iter_mut()
            .find(|it| it.binding == Some(Binding::BuiltIn(BuiltIn::PointSize)))?;
        size.binding = Some(Binding::Location {
            location: UNREAD_LOCATION,
            interpolation: None,
            sampling: None,
            blend_src: None,
            per_primitive: false,
        });
        Some(TypeInner::Struct { members, span: *span })
    });
}

/// WGSL has no `isNan`, but here a NaN is never equal to itself.
fn compare_for_nan(module: &mut Module) {
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    for function in functions.chain(module.entry_points.iter_mut().map(|it| &mut it.function)) {
        for (_, expression) in function.expressions.iter_mut() {
            if let Expression::Relational { fun: naga::RelationalFunction::IsNan, argument } =
                *expression
            {
                let op = naga::BinaryOperator::NotEqual;
                *expression = Expression::Binary { op, left: argument, right: argument };
            }
        }
    }
}

fn change_types(module: &mut Module, change: impl Fn(&Module, &TypeInner) -> Option<TypeInner>) {
    let changes =
        module.types.iter().filter_map(|(handle, ty)| Some((handle, change(module, &ty.inner)?)));
    for (handle, inner) in Vec::from_iter(changes) {
        // No two types may be equal, and there may be such a one already.
        module
            .types
            .replace(handle, Type { name: Some(format!("changed{}", handle.index())), inner });
    }
}
