//! What follows the keyword of an MTL file's map: options, and then a path that may hold spaces.

use texmath::glam::{Vec2, vec2};
use texmath::{AddressMode, Sampler};

use super::statements::finite;
use crate::material::UvTransform;
use crate::model::texels::{Channel, Remap};

pub struct MapLine {
    pub path: String,
    scale: Vec2,
    offset: Vec2,
    clamps: bool,
    /// Of a bump map.
    pub strength: f32,
    pub remap: Remap,
    /// The options that would change the picture, and are not followed.
    pub ignored: Vec<String>,
}

impl MapLine {
    pub fn parse(mut rest: &str) -> Self {
        let mut line = Self {
            path: String::new(),
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            clamps: false,
            strength: 1.0,
            remap: Remap::NONE,
            ignored: Vec::new(),
        };
        while let Some(option) = take_word(&mut rest, |word| word.starts_with('-').then_some(word))
        {
            let numbers: Vec<_> =
                std::iter::from_fn(|| take_word(&mut rest, finite)).take(3).collect();
            // An option that takes no number takes one word.
            let word = if numbers.is_empty() { take_word(&mut rest, Some) } else { None };
            let pair = |x, y| vec2(*numbers.first().unwrap_or(&x), *numbers.get(1).unwrap_or(&y));
            match (&*option.to_ascii_lowercase(), word.unwrap_or_default()) {
                ("-s", _) => line.scale = pair(1.0, 1.0),
                ("-o", _) => line.offset = pair(0.0, 0.0),
                ("-bm", _) => line.strength = pair(1.0, 1.0).x,
                ("-mm", _) => [line.remap.base, line.remap.gain] = pair(0.0, 1.0).into(),
                ("-clamp", word) => line.clamps = word == "on",
                ("-imfchan", "r") => line.remap.channel = Some(Channel::Red),
                ("-imfchan", "g") => line.remap.channel = Some(Channel::Green),
                ("-imfchan", "b") => line.remap.channel = Some(Channel::Blue),
                ("-imfchan", "m") => line.remap.channel = Some(Channel::Alpha),
                ("-imfchan", "l") => line.remap.channel = Some(Channel::Luminance),
                // Hints on filtering.
                ("-blendu" | "-blendv" | "-boost" | "-texres", _) | ("-cc", "off") => {}
                ("-t", _) if pair(0.0, 0.0) == Vec2::ZERO => {}
                _ => line.ignored.push(option.to_owned()),
            }
        }
        // 3ds Max writes a bump's strength after its path.
        if let Some((path, strength)) = rest.rsplit_once(" -bm ") {
            (rest, line.strength) = (path.trim(), finite(strength.trim()).unwrap_or(1.0));
        }
        Self { path: rest.trim_matches('"').to_owned(), ..line }
    }

    pub fn sampler(&self) -> Sampler {
        let address = if self.clamps { AddressMode::Clamp } else { AddressMode::Repeat };
        Sampler { address_u: address, address_v: address, ..Sampler::TRILINEAR_REPEAT }
    }

    pub fn transform(&self) -> Option<UvTransform> {
        // Our v runs down the image.
        let (scale, offset) = (self.scale, self.offset.with_y(1.0 - self.scale.y - self.offset.y));
        let is_plain = scale == Vec2::ONE && offset == Vec2::ZERO;
        (!is_plain).then_some(UvTransform { scale, offset, degrees: 0.0 })
    }
}

/// Takes the next word of `rest` if `read` makes something of it. The last word is always the path's.
fn take_word<'a, T>(rest: &mut &'a str, read: impl Fn(&'a str) -> Option<T>) -> Option<T> {
    let (word, after) = rest.split_once(char::is_whitespace)?;
    read(word).inspect(|_| *rest = after.trim_start())
}
