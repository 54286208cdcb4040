//! What a shader's variables are bound to.

use texmath::Sampler;

use super::memory::Span;
use super::view::View;

/// A variable's `@group` and `@binding`.
pub type Slot = [u32; 2];

/// What one variable is bound to.
#[derive(Clone, Debug)]
pub enum Resource {
    /// A uniform buffer, or storage that is only read.
    Buffer(Span),
    WritableBuffer(Span),
    /// One that is sampled, or a storage texture that is only read.
    Texture(View),
    WritableTexture(View),
    Sampler(Sampler),
}

#[derive(Debug)]
pub struct Entry {
    pub binding: u32,
    pub resource: Resource,
    pub has_dynamic_offset: bool,
}

/// Its entries are in the order of their bindings, which is also that of their dynamic offsets.
#[derive(Debug)]
pub struct BindGroup(Vec<Entry>);

impl Resource {
    /// The bytes that a shader may change through it.
    pub fn writable(&self) -> Option<Span> {
        match self {
            Self::WritableBuffer(span) => Some(span.clone()),
            Self::WritableTexture(view) => Some(view.span()),
            _ => None,
        }
    }
}

impl BindGroup {
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| entry.binding);
        Self(entries)
    }

    /// What it has at a `binding`, moved by its dynamic offset if it takes one.
    pub fn resource(&self, binding: u32, dynamic_offsets: &[u32]) -> Option<Resource> {
        let index = self.0.binary_search_by_key(&binding, |entry| entry.binding).ok()?;
        let offset = if self.0[index].has_dynamic_offset {
            dynamic_offsets[self.0[..index].iter().filter(|it| it.has_dynamic_offset).count()]
        } else {
            0
        };
        Some(match &self.0[index].resource {
            Resource::Buffer(span) => Resource::Buffer(span.moved(offset as usize)),
            Resource::WritableBuffer(span) => Resource::WritableBuffer(span.moved(offset as usize)),
            other => other.clone(),
        })
    }
}
