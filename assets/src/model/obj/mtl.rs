//! The statements of an MTL file.

use texmath::glam::{Mat3, Vec3};

use super::map::MapLine;
use super::statements::{Statement, finite, statements};
use crate::error::LoadError;

/// From CIE XYZ to linear sRGB, as in IEC 61966-2-1.
const RGB_FROM_XYZ: Mat3 = Mat3::from_cols_array(&[
    3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570,
]);

/// Most exporters always write these, and no viewer's picture depends on them.
const HARMLESS: [&str; 6] = ["ka", "map_ka", "ni", "sharpness", "pcr", "map_aat"];

/// A material, as its file gives it.
#[derive(Default)]
pub struct Definition {
    pub name: String,
    pub diffuse: Option<Vec3>,
    pub specular: Option<Vec3>,
    pub emissive: Option<Vec3>,
    pub shininess: Option<f32>,
    pub opacity: Option<f32>,
    /// `Tr`, until the whole file has been read.
    transparency: Option<f32>,
    pub roughness: Option<f32>,
    pub metallic: Option<f32>,
    pub illumination: Option<f32>,
    pub color_map: Option<MapLine>,
    pub emissive_map: Option<MapLine>,
    pub opacity_map: Option<MapLine>,
    pub bump_map: Option<MapLine>,
    /// What it has that would change the picture, and is not drawn.
    pub ignored: Vec<String>,
}

pub fn parse(text: &str) -> Result<Vec<Definition>, LoadError> {
    let mut all = Vec::new();
    for statement in statements(text).filter(|statement| !statement.name().is_empty()) {
        if statement.keyword() == "newmtl" {
            all.push(Definition { name: statement.name().to_owned(), ..Definition::default() });
        } else if let Some(definition) = all.last_mut() {
            definition.read(&statement)?;
        }
    }
    Ok(all)
}

/// Gives each material with no `d` the opacity that its `Tr` stands for, and returns those for which that
/// is a guess.
///
/// `Tr` is 1 − opacity, but openMVS and mvs-texturing write the opacity itself. Nobody draws faces to be
/// invisible, so a 1 in a material that `is_used` gives such a file away, unless a 0 shows the usual meaning.
pub fn follow_transparency(all: &mut [Definition], is_used: impl Fn(&str) -> bool) -> Vec<String> {
    let with =
        |value| all.iter().filter(move |it| it.opacity.is_none() && it.transparency == Some(value));
    let is_opacity = with(1.0).any(|it| is_used(&it.name)) && with(0.0).next().is_none();
    let mut guessed = Vec::new();
    for definition in all.iter_mut().filter(|it| it.opacity.is_none()) {
        let Some(tr) = definition.transparency else { continue };
        definition.opacity = Some(if is_opacity { tr } else { 1.0 - tr });
        if is_opacity && tr != 1.0 && is_used(&definition.name) {
            guessed.push(definition.name.clone());
        }
    }
    guessed
}

/// The path in each statement of `text` that names an image, whether or not it is drawn.
pub fn image_paths(text: &str) -> impl Iterator<Item = String> {
    let is_map = |keyword: &str| {
        keyword.starts_with("map_")
            || matches!(keyword, "bump" | "norm" | "disp" | "decal" | "refl")
    };
    statements(text)
        .filter(move |it| is_map(&it.keyword()))
        .map(|it| MapLine::parse(it.name()).path)
}

impl Definition {
    fn read(&mut self, statement: &Statement) -> Result<(), LoadError> {
        let map = || Some(MapLine::parse(statement.name()));
        let are_all = |value| statement.words().all(|word| word.parse() == Ok(value));
        let is_unusable = statement.words().any(|word| word == "nan" || word == "spectral");
        match &*statement.keyword() {
            "map_kd" => self.color_map = map(),
            "map_ke" => self.emissive_map = map(),
            "map_d" => self.opacity_map = map(),
            // Where there are both, the normals are made from the heights.
            "norm" => self.bump_map = map(),
            "map_bump" | "bump" => self.bump_map = self.bump_map.take().or_else(map),
            keyword if HARMLESS.contains(&keyword) => {}
            _ if is_unusable => {
                self.ignored.push(format!(
                    "{} {:.40}",
                    statement.written_keyword(),
                    statement.name()
                ));
            }
            "kd" => self.diffuse = Some(color(statement)?),
            "ks" => self.specular = Some(color(statement)?),
            "ke" => self.emissive = Some(color(statement)?),
            "ns" => self.shininess = Some(number(statement)?),
            "d" => self.opacity = Some(number(statement)?),
            "tr" => self.transparency = Some(number(statement)?),
            "pr" => self.roughness = Some(number(statement)?),
            "pm" => self.metallic = Some(number(statement)?),
            "illum" => self.illumination = number(statement).ok(),
            // A filter that passes all light, and a sheen, a coat or the like that is switched off.
            "tf" if are_all(1.0_f32) => {}
            keyword if keyword != "tf" && are_all(0.0) => {}
            _ => self.ignored.push(statement.written_keyword().to_owned()),
        }
        Ok(())
    }
}

fn number(statement: &Statement) -> Result<f32, LoadError> {
    let first = statement.words().find(|&word| word != "-halo");
    first.and_then(finite).ok_or_else(|| statement.problem("it takes a finite number"))
}

fn color(statement: &Statement) -> Result<Vec3, LoadError> {
    let mut words = statement.words().peekable();
    let is_xyz = words.next_if(|word| word.eq_ignore_ascii_case("xyz")).is_some();
    match words.map(finite).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[grey]) => Ok(Vec3::splat(grey)),
        Some(&[x, y, z]) if is_xyz => Ok((RGB_FROM_XYZ * Vec3::new(x, y, z)).min(Vec3::MAX)),
        Some(&[red, green, blue, ..]) => Ok(Vec3::new(red, green, blue)),
        _ => Err(statement.problem("a colour is one or three finite numbers")),
    }
}
