//! Making a scene's textures, in parallel, each with all of its mip levels.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use image::DynamicImage;
use rayon::prelude::*;
use texmath::{Format, Texture2d};

use crate::error::{Problem, find, inside, require, require_within};
use crate::file::model::{ImageFormat, Named, Texture};
use crate::{builtin, generate};

/// What a scene's paths are relative to.
#[derive(Clone, Copy)]
pub enum Folder<'a> {
    /// The embedded files, and then the working directory, for paths that come from a setting.
    BuiltIn,
    Disk(&'a Path),
}

pub fn build_all(textures: &Named<Texture>, folder: Folder) -> Result<Named<Texture2d>, Problem> {
    let is_derived = |texture: &Texture| matches!(texture, Texture::Normals { .. });
    let mut built = Named::new();
    for derived in [false, true] {
        let round: Vec<_> =
            textures.iter().filter(|(_, texture)| is_derived(texture) == derived).collect();
        let made: Vec<_> = round
            .into_par_iter()
            .with_max_len(1)
            .map(|(name, texture)| {
                let texture = build(texture, folder, &built).map_err(inside("textures", name))?;
                Ok::<_, Problem>((name.clone(), texture.with_mipmaps()))
            })
            .collect();
        built.extend(made.into_iter().collect::<Result<Vec<_>, _>>()?);
    }
    Ok(built)
}

fn build(
    texture: &Texture,
    folder: Folder,
    built: &Named<Texture2d>,
) -> Result<Texture2d, Problem> {
    match texture {
        Texture::Image { file, format } => {
            with_image(file, folder, |image, width, height| match format {
                ImageFormat::Srgb => {
                    Texture2d::new(width, height, Format::Rgba8Srgb, &image.into_rgba8())
                }
                ImageFormat::Linear => {
                    Texture2d::new(width, height, Format::Rgba8, &image.into_rgba8())
                }
                ImageFormat::Mask => Texture2d::new(width, height, Format::R8, &image.into_luma8()),
            })
        }
        Texture::Heights { file, sea_level } => {
            require((0.0..1.0).contains(sea_level), "sea_level", "at least 0 and below 1")?;
            with_image(file, folder, |image, width, height| {
                let above_sea = |&code: &u16| {
                    (f32::from(code) / 65535.0 - sea_level).max(0.0) / (1.0 - sea_level)
                };
                let heights: Vec<_> = image.into_luma16().iter().map(above_sea).collect();
                Texture2d::from_linear(width, height, Format::R16Float, &heights)
            })
        }
        Texture::Normals { heights, height_scale, spherical } => {
            find(built.keys(), heights, "heights")?;
            Ok(generate::normals(&built[heights], *height_scale, *spherical))
        }
        &Texture::Checker { size, squares, colors } => {
            require_within(size, "size", 1..=Texture2d::MAX_SIDE)?;
            require_within(squares, "squares", 1..=size)?;
            Ok(generate::checker(size, squares, colors))
        }
        &Texture::Stars { width, count, seed } => {
            require_within(width, "width", 2..=Texture2d::MAX_SIDE)?;
            require_within(count, "count", 0..=1_000_000)?;
            Ok(generate::stars(width, count, seed))
        }
    }
}

fn with_image(
    path: &Path,
    folder: Folder,
    convert: impl FnOnce(DynamicImage, u32, u32) -> Result<Texture2d, texmath::TextureError>,
) -> Result<Texture2d, Problem> {
    let (path, embedded) = match folder {
        Folder::BuiltIn => {
            (path.to_owned(), builtin::FILES.iter().find(|(name, _)| path == Path::new(name)))
        }
        Folder::Disk(folder) => (folder.join(path), None),
    };
    let load = || -> Result<Texture2d, Box<dyn std::error::Error>> {
        let bytes = match embedded {
            Some((_, bytes)) => Cow::Borrowed(*bytes),
            None => Cow::Owned(read_file(&path, std::fs::read)?),
        };
        let image = image::load_from_memory(&bytes)?;
        let (width, height) = (image.width(), image.height());
        Ok(convert(image, width, height)?)
    };
    load().map_err(|error| format!("file: {}: {error}", path.display()))
}

/// Reads a regular file. A device or a pipe might never end.
pub fn read_file<'a, T>(path: &'a Path, read: fn(&'a Path) -> io::Result<T>) -> io::Result<T> {
    if path.metadata()?.is_file() {
        read(path)
    } else {
        Err(io::Error::other("not a regular file"))
    }
}
