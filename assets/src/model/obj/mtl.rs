//! MTL files. Their Phong materials become the nearest metallic-roughness ones.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use texmath::glam::{Vec2, Vec3, vec2};
use texmath::{AddressMode, Sampler};

use super::statements::{Statement, statements};
use crate::error::LoadError;
use crate::folder::text;
use crate::material::{Map, Pbr, UvTransform};
use crate::model::default_material;
use crate::model::maps::{ImageFile, Maps, Usage};
use crate::model::reader::Reader;

/// The advice for a model whose material files are missing.
const WITHOUT: &str = "to draw it without, set the model's `materials` to false";

/// Goes before the keyword of a map that is not drawn, which `tobj` then keeps as unknown.
const IGNORED: &str = "ignored:";

/// Each material by name, with the path of its file.
pub struct Library(HashMap<String, (tobj::Material, PathBuf)>);

impl Library {
    /// `names` are those of `mtllib` statements: each is one path that may hold spaces, or several.
    pub fn read(names: &[String], reader: &mut Reader) -> Result<Self, LoadError> {
        let mut paths = Vec::new();
        for name in names {
            let locate = |name: &str| reader.locate(Path::new(""), name.trim_matches('"'));
            let several = || name.split_whitespace().map(locate).collect();
            let missing =
                || LoadError::new("mtllib", format_args!("{name}: no such file; {WITHOUT}"));
            paths.extend(locate(name).map(|path| vec![path]).or_else(several).ok_or_else(missing)?);
        }
        paths.sort();
        paths.dedup();
        let mut materials = HashMap::new();
        for path in paths {
            let bytes = reader.read(&path).map_err(|error| LoadError::new("mtllib", error))?;
            let named = |problem| LoadError::new("", format_args!("{}: {problem}", path.display()));
            for material in parse(&text(&bytes)).map_err(named)? {
                materials.insert(material.name.clone(), (material, path.clone()));
            }
        }
        if let Some(name) = names.first().filter(|_| materials.is_empty()) {
            return Err(LoadError::new(
                "mtllib",
                format_args!("{name}: it defines no material; {WITHOUT}"),
            ));
        }
        Ok(Self(materials))
    }

    /// The material of this name, if there is one. Faces with no uvs get none of its maps.
    pub fn material(
        &self,
        name: &str,
        has_uvs: bool,
        maps: &mut Maps,
        reader: &mut Reader,
    ) -> Result<Option<Pbr>, LoadError> {
        let Some((mtl, file)) = self.0.get(name) else {
            reader.warn(format_args!("the material {name:?} is not defined, so it is plain grey"));
            return Ok(None);
        };
        let other = |keyword| mtl.unknown_param.get(keyword);
        for keyword in mtl.unknown_param.keys().filter_map(|key| key.strip_prefix(IGNORED)) {
            reader.warn(format_args!("{}: {keyword} is ignored", file.display()));
        }
        let mut map = |statement: Option<&String>, usage| match statement {
            Some(statement) if has_uvs => {
                let place = format!("{}: material {name:?}", file.display());
                MapLine::parse(statement).bind(usage, file, place, maps, reader).map(Some)
            }
            _ => Ok(None),
        };
        let bump = mtl.normal_texture.as_ref();
        let pbr = Pbr {
            color_map: map(mtl.diffuse_texture.as_ref(), Usage::Color)?,
            opacity_map: map(mtl.dissolve_texture.as_ref(), Usage::Opacity)?,
            emissive_map: map(other("map_Ke"), Usage::Color)?,
            normal_map: map(bump, Usage::Bump)?,
            normal_scale: bump.map_or(1.0, |statement| MapLine::parse(statement).strength),
            ..default_material()
        };
        Ok(Some(with_factors(pbr, mtl)))
    }
}

fn with_factors(pbr: Pbr, mtl: &tobj::Material) -> Pbr {
    let other = |keyword| mtl.unknown_param.get(keyword)?.parse::<f32>().ok();
    // Some exporters write black beside a map that is meant to stand alone.
    let factor = |given: Option<[f32; 3]>, map: &Option<Map>, plain| {
        let given = given.map(|color| Vec3::from(color).max(Vec3::ZERO));
        match map {
            Some(_) => given.filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::ONE),
            None => given.unwrap_or(plain),
        }
    };
    // Walter et al. (2007) match a Phong exponent n with an alpha of √(2 / (n + 2)).
    let of_exponent = |exponent: f32| (2.0 / (exponent.max(0.0) + 2.0)).sqrt().sqrt();
    let is_matte = mtl.specular == Some([0.0; 3]);
    let roughness = if is_matte { 1.0 } else { mtl.shininess.map_or(pbr.roughness, of_exponent) };
    Pbr {
        color: factor(mtl.diffuse, &pbr.color_map, pbr.color),
        emissive: factor(mtl.emissive, &pbr.emissive_map, Vec3::ZERO),
        opacity: mtl
            .dissolve
            .or(other("Tr").map(|clear| 1.0 - clear))
            .unwrap_or(1.0)
            .clamp(0.0, 1.0),
        roughness: other("Pr").unwrap_or(roughness).clamp(0.0, 1.0),
        metallic: other("Pm").unwrap_or(0.0).clamp(0.0, 1.0),
        ..pbr
    }
}

fn parse(text: &str) -> Result<Vec<tobj::Material>, LoadError> {
    let tidied =
        statements(text).map(|statement| tidy(&statement)).collect::<Result<String, _>>()?;
    let (materials, _) =
        tobj::load_mtl_buf(&mut tidied.as_bytes()).map_err(|error| LoadError::new("", error))?;
    Ok(materials)
}

/// The line that `tobj` should see, in its spelling and with the numbers that it expects.
fn tidy(statement: &Statement) -> Result<String, LoadError> {
    const COLORS: [&str; 3] = ["Kd", "Ks", "Ke"];
    const NUMBERS: [&str; 5] = ["Ns", "d", "Tr", "Pr", "Pm"];
    const NAMES: [&str; 5] = ["newmtl", "map_Kd", "map_d", "map_Ke", "bump"];
    let written = statement.keyword().to_lowercase();
    let written = if matches!(&*written, "map_bump" | "norm") { "bump" } else { &written };
    let among = |keywords: &[&'static str]| {
        keywords.iter().copied().find(|it| it.eq_ignore_ascii_case(written))
    };
    if statement.name().is_empty() || written == "map_ka" {
        return Ok(String::new());
    }
    if let Some(keyword) = among(&NAMES) {
        return Ok(format!("{keyword} {}\n", statement.name()));
    }
    let Some(keyword) = among(&COLORS).or(among(&NUMBERS)) else {
        let is_map = written.starts_with("map_") || written == "disp";
        return Ok(if is_map {
            format!("{IGNORED}{}\n", statement.keyword())
        } else {
            String::new()
        });
    };
    let number = |word: &str| word.parse().ok().filter(|number: &f32| number.is_finite());
    let numbers: Option<Vec<_>> =
        statement.words().filter(|&word| word != "-halo").map(number).collect();
    match (COLORS.contains(&keyword), numbers.as_deref()) {
        (true, Some(&[grey])) => Ok(format!("{keyword} {grey} {grey} {grey}\n")),
        (true, Some(&[red, green, blue, ..])) => Ok(format!("{keyword} {red} {green} {blue}\n")),
        (false, Some(&[number, ..])) => Ok(format!("{keyword} {number}\n")),
        (true, _) => Err(statement.problem("a colour is one or three finite numbers")),
        (false, _) => Err(statement.problem("it takes a finite number")),
    }
}

/// What follows the keyword of a map: options, and then a path that may hold spaces.
struct MapLine<'a> {
    path: &'a str,
    scale: Vec2,
    offset: Vec2,
    strength: f32,
    clamps: bool,
}

impl<'a> MapLine<'a> {
    fn parse(path: &'a str) -> Self {
        let mut line =
            Self { path, scale: Vec2::ONE, offset: Vec2::ZERO, strength: 1.0, clamps: false };
        while let Some(option) = line.word(|word| word.starts_with('-').then_some(word)) {
            let number = |word: &str| word.parse().ok().filter(|number: &f32| number.is_finite());
            let numbers: Vec<_> = std::iter::from_fn(|| line.word(number)).take(3).collect();
            let pair =
                |rest| vec2(*numbers.first().unwrap_or(&rest), *numbers.get(1).unwrap_or(&rest));
            match option {
                "-s" => line.scale = pair(1.0),
                "-o" => line.offset = pair(0.0),
                "-bm" => line.strength = pair(1.0).x,
                // The others that take no number take one word.
                _ if numbers.is_empty() => {
                    line.clamps |= line.word(Some) == Some("on") && option == "-clamp";
                }
                _ => {}
            }
        }
        // 3ds Max writes a bump's strength after its path.
        if let Some((path, strength)) = line.path.rsplit_once(" -bm ") {
            (line.path, line.strength) = (
                path.trim(),
                strength.trim().parse().ok().filter(|it: &f32| it.is_finite()).unwrap_or(1.0),
            );
        }
        line.path = line.path.trim_matches('"');
        line
    }

    /// Takes the next word if `read` makes something of it. The last word is always the path's.
    fn word<T>(&mut self, read: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let (word, rest) = self.path.split_once([' ', '\t'])?;
        read(word).inspect(|_| self.path = rest.trim_start())
    }

    fn bind(
        &self,
        usage: Usage,
        library: &Path,
        place: String,
        maps: &mut Maps,
        reader: &mut Reader,
    ) -> Result<Map, LoadError> {
        let missing =
            || LoadError::new("", format!("{place}: {}: no such file; {WITHOUT}", self.path));
        let beside = library.parent().unwrap_or(Path::new(""));
        let path = reader.locate(beside, self.path).ok_or_else(missing)?;
        let address = if self.clamps { AddressMode::Clamp } else { AddressMode::Repeat };
        let sampler =
            Sampler { address_u: address, address_v: address, ..Sampler::TRILINEAR_REPEAT };
        let map = maps.map(path.display().to_string(), usage, sampler, || {
            let bytes =
                reader.read(&path).map_err(|it| LoadError::new("", format!("{place}: {it}")))?;
            Ok(ImageFile { bytes, path, place })
        })?;
        // Our v runs down the image.
        let (scale, offset) = (self.scale, self.offset.with_y(1.0 - self.scale.y - self.offset.y));
        let is_plain = scale == Vec2::ONE && offset == Vec2::ZERO;
        Ok(Map {
            transform: (!is_plain).then_some(UvTransform { scale, offset, degrees: 0.0 }),
            ..map
        })
    }
}
