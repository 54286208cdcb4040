//! Finding an OBJ file's MTL files, and the images that those name.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::map::MapLine;
use super::material;
use super::mtl::{self, Definition};
use crate::error::LoadError;
use crate::folder::text;
use crate::material::{Map, Pbr};
use crate::model::image::{ImageFile, Usage};
use crate::model::maps::Maps;
use crate::model::reader::Reader;

#[derive(Default)]
pub struct Library {
    /// Each material by name, with the path of its file.
    materials: HashMap<String, (Definition, PathBuf)>,
    lacks_a_file: bool,
}

impl Library {
    /// `names` are those of `mtllib` statements: each is one path that may hold spaces, or several. If
    /// no materials are `used`, its files and their images are only noted as the model's own.
    pub fn read(
        names: &[String],
        used: &BTreeSet<&str>,
        reader: &mut Reader,
    ) -> Result<Self, LoadError> {
        let is_used = !used.is_empty();
        let (mut library, mut paths) = (Self::default(), BTreeSet::new());
        for name in names {
            let locate = |name: &str| reader.locate(Path::new(""), name.trim_matches('"'));
            let several = || name.split_whitespace().map(locate).collect();
            let found: Vec<_> = locate(name).map_or_else(several, |path| vec![Some(path)]);
            if is_used && found.contains(&None) {
                library.lacks_a_file = true;
                reader.warn(format_args!(
                    "mtllib {name}: no such file beside the model, so its materials are plain grey"
                ));
            }
            paths.extend(found.into_iter().flatten());
        }
        for path in paths {
            let bytes = match is_used {
                true => reader.read(&path).map_err(|error| LoadError::new("mtllib", error))?,
                false => reader.peek(&path).unwrap_or_default(),
            };
            let text = text(&bytes);
            for image in mtl::image_paths(&text).collect::<BTreeSet<_>>() {
                locate_image(&image, &path, reader).inspect(|found| reader.note(found));
            }
            if is_used {
                let named =
                    |problem| LoadError::new("", format_args!("{}: {problem}", path.display()));
                let mut definitions = mtl::parse(&text).map_err(named)?;
                for name in mtl::follow_transparency(&mut definitions, |it| used.contains(it)) {
                    reader.warn(format_args!(
                        "{}: the `Tr` of {name:?} is taken as its opacity, since another material has `Tr 1`; give it a `d` to be sure",
                        path.display()
                    ));
                }
                let entries =
                    definitions.into_iter().map(|it| (it.name.clone(), (it, path.clone())));
                library.materials.extend(entries);
            }
        }
        Ok(library)
    }

    /// The material of this name, if there is one. Faces with no uvs get none of its maps.
    pub fn material(
        &self,
        name: &str,
        has_uvs: bool,
        maps: &mut Maps,
        reader: &mut Reader,
    ) -> Result<Option<Pbr>, LoadError> {
        let Some((definition, file)) = self.materials.get(name) else {
            if !self.lacks_a_file {
                reader.warn(format_args!(
                    "the material {name:?} is not defined, so it is plain grey"
                ));
            }
            return Ok(None);
        };
        let mut ignored = definition.ignored.clone();
        let pbr = material::convert(definition, |line: &MapLine, usage| {
            ignored.extend(line.ignored.iter().map(|option| format!("the option {option}")));
            if line.remap.channel.is_some() && matches!(usage, Usage::Diffuse | Usage::Color) {
                ignored.push("the option -imfchan of a colour map".to_owned());
            }
            let place = format!("{}: material {name:?}", file.display());
            has_uvs.then(|| bind(line, usage, file, place, maps, reader)).transpose()
        })?;
        for what in ignored {
            reader.warn(format_args!("{}: {what} is ignored", file.display()));
        }
        Ok(Some(pbr))
    }
}

fn locate_image(written: &str, library: &Path, reader: &Reader) -> Option<PathBuf> {
    reader.locate(library.parent().unwrap_or(Path::new("")), written)
}

fn bind(
    line: &MapLine,
    usage: Usage,
    library: &Path,
    place: String,
    maps: &mut Maps,
    reader: &mut Reader,
) -> Result<Map, LoadError> {
    let Some(path) = locate_image(&line.path, library, reader) else {
        let advice = "to draw it without, set the model's `materials` to false";
        return Err(LoadError::new("", format!("{place}: {}: no such file; {advice}", line.path)));
    };
    let map = maps.map(format!("{path:?} {:?}", line.remap), usage, line.sampler(), || {
        let bytes =
            reader.read(&path).map_err(|it| LoadError::new("", format!("{place}: {it}")))?;
        Ok(ImageFile { bytes, path, place, remap: line.remap })
    })?;
    Ok(Map { transform: line.transform(), ..map })
}
