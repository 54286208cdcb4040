//! What a vertex stage can read, by name.

use bytemuck::cast_slice;

use crate::{Instance, Mesh};

/// A buffer of a mesh, or a column of each instance's matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute(usize);

/// The numbers of an [`Attribute`].
#[derive(Clone, Copy, Debug)]
pub struct AttributeData<'a> {
    /// From the first element's first component on.
    pub words: &'a [f32],
    /// The words from one element to the next.
    pub stride: usize,
    /// The components of an element.
    pub components: usize,
}

type Words = fn(&Mesh) -> &[f32];

/// Each with its number of components.
const OF_MESHES: [(&str, usize, Words); 8] = [
    ("position", 3, |mesh| cast_slice(&mesh.positions)),
    ("normal", 3, |mesh| cast_slice(&mesh.normals)),
    ("tangent", 4, |mesh| cast_slice(&mesh.tangents)),
    ("uv", 2, |mesh| cast_slice(&mesh.uvs)),
    ("height_uv", 2, |mesh| cast_slice(&mesh.height_uvs)),
    ("second_uv", 2, |mesh| cast_slice(&mesh.second_uvs)),
    ("color", 4, |mesh| cast_slice(&mesh.colors)),
    ("centre", 3, |mesh| cast_slice(&mesh.centres)),
];
/// In the order of an [`Instance`].
const OF_INSTANCES: [&str; 7] =
    ["world_x", "world_y", "world_z", "world_w", "normal_x", "normal_y", "normal_z"];

impl Attribute {
    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        OF_MESHES.iter().map(|(name, ..)| *name).chain(OF_INSTANCES)
    }

    /// The one of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::names().position(|known| known == name).map(Self)
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        Self::names().nth(self.0).expect("it was found among them")
    }

    /// Which vector of an [`Instance`] it is, if it is one.
    pub fn column(self) -> Option<usize> {
        self.0.checked_sub(OF_MESHES.len())
    }

    /// Its numbers for some `instances` of a mesh.
    pub fn data<'a>(self, mesh: &'a Mesh, instances: &'a [Instance]) -> AttributeData<'a> {
        match self.column() {
            Some(column) => {
                let words = cast_slice(instances).get(4 * column..).unwrap_or_default();
                AttributeData { words, stride: size_of::<Instance>() / 4, components: 4 }
            }
            None => {
                let (_, components, words) = OF_MESHES[self.0];
                AttributeData { words: words(mesh), stride: components, components }
            }
        }
    }
}
