//! Reading a model's file, whatever its format.

use super::reader::{Reader, printable};
use super::{Model, ModelEntry, gltf, is_model, obj};
use crate::cache::Cache;
use crate::error::LoadError;
use crate::folder::{Folder, has_extension};
use crate::{Mesh, Primitives};

impl ModelEntry {
    /// The names of its textures and samplers start with `name` and a slash. An error's key is a
    /// place in the model's file.
    pub fn read(
        &self,
        name: &str,
        folder: Folder,
        cache: &Cache<Model>,
    ) -> Result<Model, LoadError> {
        let decode =
            || self.decode(name, folder).map_err(|problem| LoadError::new("", printable(problem)));
        cache.get_or_make(|| format!("{name}: {self:?}"), decode)
    }

    fn decode(&self, name: &str, folder: Folder) -> Result<Model, LoadError> {
        if !is_model(&self.file) {
            return Err(LoadError::new("", "a model's name ends in .gltf, .glb or .obj"));
        }
        let bytes = folder.read(&self.file).map_err(|error| LoadError::new("", error))?;
        let mut reader = Reader::new(folder, &self.file);
        let read = if has_extension(&self.file, &["obj"]) { obj::read } else { gltf::read };
        let mut model = read(bytes, self, name, &mut reader)?;
        model.rig.settle(&mut model.meshes);
        if self.centre {
            model.centre();
        }
        if !model.meshes.iter().any(can_show) {
            let reason =
                "there is nothing to draw: it has no point, line, or triangle with an area";
            return Err(LoadError::new("", reason));
        }
        (model.warnings, model.dependencies) = reader.finish();
        Ok(model)
    }

    /// As [`read`](Self::read), with an error at the `file` key of a scene file's entry.
    pub fn load(
        &self,
        name: &str,
        folder: Folder,
        cache: &Cache<Model>,
    ) -> Result<Model, LoadError> {
        let file = self.file.display();
        let mut model = self
            .read(name, folder, cache)
            .map_err(|problem| LoadError::new("file", format_args!("{file}: {problem}")))?;
        model.warnings.iter_mut().for_each(|warning| *warning = format!("{file}: {warning}"));
        Ok(model)
    }
}

fn can_show(mesh: &Mesh) -> bool {
    match &mesh.primitives {
        Primitives::Triangles(triangles) => triangles.iter().any(|triangle| {
            let [a, b, c] = triangle.map(|index| mesh.positions[index as usize].as_dvec3());
            (b - a).cross(c - a).length_squared() > 0.0
        }),
        other => other.count() > 0,
    }
}
