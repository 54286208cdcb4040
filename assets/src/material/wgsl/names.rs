//! The names that a shader declares, for matching with those that its material gives.

use naga::TypeInner;
use texmath::ViewDimension;
use texmath_wgsl::{Parsed, without_comments};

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

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The names, keywords and numbers in `code`.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter| !is_in_name(letter)).filter(|word| !word.is_empty())
}

/// Fails if WGSL `text` has no variable that could be the scene's texture `name`. It need not parse.
pub fn require_texture(text: &str, name: &str) -> Result<(), LoadError> {
    let code = without_comments(text);
    let words = Vec::from_iter(words(&code));
    let variables = || words.windows(3).filter(|it| it[0] == "var");
    if variables().any(|it| it[1] == name) {
        return Ok(());
    }
    let textures = variables().filter(|it| it[2].starts_with("texture_")).map(|it| it[1]);
    Err(unknown_name("", "the shader", name, textures).inside(&["textures", name]))
}

/// The dimension of the textures that WGSL `text` declares as `name`, if there are some and they agree.
pub fn declared_dimension(text: &str, name: &str) -> Option<ViewDimension> {
    let text = without_comments(text);
    let mut declared = text.match_indices("texture_").filter_map(|(start, _)| {
        let before = text[..start].trim_end().strip_suffix(':')?.trim_end().strip_suffix(name)?;
        let kind = words(&text[start..]).next();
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
