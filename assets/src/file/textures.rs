//! The `textures` table of a scene file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use texmath::ViewDimension;

use crate::cache::Cache;
use crate::error::{LoadError, find, require};
use crate::folder::Folder;
use crate::generate::{
    Bricks, Checker, Cobbles, Generator, Label, Landscape, Noise, Normals, Pyramid, RoomLight,
    Stars, Texels,
};
use crate::parallel;
use crate::table::Named;
use crate::texture::{Heights, Image, Texture, View, Volume};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TextureEntry {
    Image(Image),
    Heights(Heights),
    Volume(Volume),
    Normals(Normals),
    View(View),
    Texels(Texels),
    Checker(Checker),
    Pyramid(Pyramid),
    Noise(Noise),
    Bricks(Bricks),
    Cobbles(Cobbles),
    Label(Label),
    RoomLight(RoomLight),
    Landscape(Landscape),
    Stars(Stars),
}

/// Where a texture's texels come from.
enum Origin<'a> {
    Image(&'a Image),
    Heights(&'a Heights),
    Volume(&'a Volume),
    Normals(&'a Normals),
    View(&'a View),
    Generated(&'a dyn Generator),
}

impl TextureEntry {
    fn origin(&self) -> Origin<'_> {
        Origin::Generated(match self {
            Self::Image(image) => return Origin::Image(image),
            Self::Heights(heights) => return Origin::Heights(heights),
            Self::Volume(volume) => return Origin::Volume(volume),
            Self::Normals(normals) => return Origin::Normals(normals),
            Self::View(view) => return Origin::View(view),
            Self::Texels(generator) => generator,
            Self::Checker(generator) => generator,
            Self::Pyramid(generator) => generator,
            Self::Noise(generator) => generator,
            Self::Bricks(generator) => generator,
            Self::Cobbles(generator) => generator,
            Self::Label(generator) => generator,
            Self::RoomLight(generator) => generator,
            Self::Landscape(generator) => generator,
            Self::Stars(generator) => generator,
        })
    }

    pub fn dimension(&self) -> ViewDimension {
        match self.origin() {
            Origin::Image(image) => image.dimension(),
            Origin::View(view) => view.shape,
            Origin::Volume(_) => ViewDimension::D3,
            Origin::Heights(_) | Origin::Normals(_) => ViewDimension::D2,
            Origin::Generated(generator) => generator.dimension(),
        }
    }

    /// The name of the texture that it is made from.
    fn source(&self) -> Option<&str> {
        match self {
            Self::Normals(normals) => Some(&normals.heights),
            Self::View(view) => Some(&view.texture),
            _ => None,
        }
    }

    fn is_derived(&self) -> bool {
        self.source().is_some()
    }

    pub fn check(&self, all: &Named<Self>) -> Result<(), LoadError> {
        match self.origin() {
            Origin::Image(image) => image.check(),
            Origin::Heights(heights) => heights.check(),
            Origin::Volume(volume) => volume.check(),
            Origin::Normals(normals) => {
                let heights = find(all, "textures", &normals.heights, "heights")?;
                let fits = heights.dimension() == ViewDimension::D2 && !heights.is_derived();
                require(
                    fits,
                    "heights",
                    "a 2d texture of another type than \"normals\" or \"view\"",
                )
            }
            Origin::View(view) => {
                let viewed = find(all, "textures", &view.texture, "texture")?;
                require(
                    !viewed.is_derived(),
                    "texture",
                    "of another type than \"normals\" or \"view\"",
                )?;
                view.check(viewed.dimension())
            }
            Origin::Generated(generator) => generator.check(),
        }
    }

    /// Text that differs if the texture could, while the files stay the same.
    fn cache_key(&self, all: &Named<Self>) -> String {
        match self.source() {
            Some(source) => format!("{self:?} of {:?}", all[source]),
            None => format!("{self:?}"),
        }
    }

    fn build(&self, folder: Folder, built: &Named<Arc<Texture>>) -> Result<Texture, LoadError> {
        let texture = match self.origin() {
            Origin::Image(image) => return image.build(folder),
            Origin::View(view) => return view.build(&built[&view.texture]),
            Origin::Heights(heights) => heights.build(folder)?,
            Origin::Volume(volume) => volume.build(folder)?,
            Origin::Normals(normals) => normals
                .build((&*built[&normals.heights]).try_into().expect("the shape was checked")),
            Origin::Generated(generator) => generator.build(),
        };
        Ok(texture.with_mipmaps())
    }
}

/// Makes the checked `textures` in parallel, with their mip levels.
pub fn build_textures(
    textures: &Named<TextureEntry>,
    folder: Folder,
    cache: &Cache<Arc<Texture>>,
) -> Result<Named<Arc<Texture>>, LoadError> {
    let mut built = Named::new();
    for derived in [false, true] {
        let round = textures.iter().filter(|(_, entry)| entry.is_derived() == derived);
        let build = |(name, entry): (&String, &TextureEntry)| {
            let make = || entry.build(folder, &built).map(Arc::new);
            let texture = cache.get_or_make(|| entry.cache_key(textures), make);
            Ok((name.clone(), texture.map_err(|problem| problem.inside(&["textures", name]))?))
        };
        let made = parallel::map(round, build);
        built.extend(made.into_iter().collect::<Result<Vec<_>, _>>()?);
    }
    Ok(built)
}
