//! The names that a shader declares, for matching with those that its material gives.

use naga::TypeInner;
use texmath::ViewDimension;
use texmath_wgsl::Parsed;

use crate::error::{LoadError, unknown_name};

/// An input of a stage that has a `@location`.
pub struct Input<'a> {
    pub name: &'a str,
    pub location: u32,
    pub ty: naga::Handle<naga::Type>,
    pub binding: &'a naga::Binding,
}

/// The inputs of the entry point at this index.
pub fn inputs(parsed: &Parsed, entry_point: usize) -> Vec<Input<'_>> {
    let mut fields = Vec::new();
    for each in &parsed.module.entry_points[entry_point].function.arguments {
        match &parsed.module.types[each.ty].inner {
            TypeInner::Struct { members, .. } => {
                fields.extend(members.iter().map(|each| (&each.name, each.ty, &each.binding)))
            }
            _ => fields.push((&each.name, each.ty, &each.binding)),
        }
    }
    let inputs = fields.into_iter().filter_map(|(name, ty, binding)| match binding.as_ref()? {
        binding @ &naga::Binding::Location { location, .. } => {
            Some(Input { name: name.as_deref()?, location, ty, binding })
        }
        naga::Binding::BuiltIn(_) => None,
    });
    inputs.collect()
}

/// Fails if the table at `key` has `keys` that are not among the shader's `names`.
pub fn require_declared<'a>(
    mut keys: impl Iterator<Item = &'a String>,
    names: &[&str],
    key: &str,
) -> Result<(), LoadError> {
    match keys.find(|given| !names.contains(&given.as_str())) {
        Some(given) => Err(unknown_name(key, "the shader", given, names.iter().copied())),
        None => Ok(()),
    }
}

/// The dimension of the textures that WGSL `text` declares as `name`, if there are some and they agree.
pub fn declared_dimension(text: &str, name: &str) -> Option<ViewDimension> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut declared = text.match_indices("texture_").filter_map(|(start, _)| {
        let before = text[..start].trim_end().strip_suffix(':')?.trim_end().strip_suffix(name)?;
        let kind = text[start..].split(|letter| !is_in_name(letter)).next();
        kind.filter(|_| !before.ends_with(is_in_name))
    });
    let first = declared.next()?;
    match (first, declared.all(|other| other == first)) {
        ("texture_2d", true) => Some(ViewDimension::D2),
        ("texture_3d", true) => Some(ViewDimension::D3),
        ("texture_cube", true) => Some(ViewDimension::Cube),
        _ => None,
    }
}
