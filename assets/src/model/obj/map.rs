//! What follows the keyword of an MTL file's map: a path that may hold spaces, with options before or after it.

use texmath::glam::{Vec2, vec2};
use texmath::{AddressMode, Sampler};

use super::statements::finite;
use crate::material::UvTransform;
use crate::model::texels::{Channel, Remap};

/// Those that end a path. Any other word that starts with `-` may be a part of it.
const OPTIONS: [&str; 12] = [
    "-s", "-o", "-t", "-bm", "-mm", "-clamp", "-imfchan", "-blendu", "-blendv", "-boost",
    "-texres", "-cc",
];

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
        line.take_options(&mut rest);
        // 3ds Max writes options after the path.
        let is_option = |at: &usize| {
            let word = rest[*at..].split_whitespace().next().unwrap_or_default();
            OPTIONS.iter().any(|option| option.eq_ignore_ascii_case(word))
        };
        let end = rest.match_indices(" -").map(|(at, _)| at).find(is_option).unwrap_or(rest.len());
        line.take_options(&mut &*format!("{} path", rest[end..].trim()));
        Self { path: rest[..end].trim().trim_matches('"').to_owned(), ..line }
    }

    fn take_options(&mut self, rest: &mut &str) {
        while let Some(option) = take_word(rest, |word| word.starts_with('-').then_some(word)) {
            let numbers: Vec<_> = std::iter::from_fn(|| take_word(rest, finite)).take(3).collect();
            // An option that takes no number takes one word.
            let word = if numbers.is_empty() { take_word(rest, Some) } else { None };
            let pair = |x, y| vec2(*numbers.first().unwrap_or(&x), *numbers.get(1).unwrap_or(&y));
            match (&*option.to_ascii_lowercase(), &*word.unwrap_or_default().to_ascii_lowercase()) {
                ("-s", _) => self.scale = pair(1.0, 1.0),
                ("-o", _) => self.offset = pair(0.0, 0.0),
                ("-bm", _) => self.strength = pair(1.0, 1.0).x,
                ("-mm", _) => [self.remap.base, self.remap.gain] = pair(0.0, 1.0).into(),
                ("-clamp", word) => self.clamps = word == "on",
                ("-imfchan", "r") => self.remap.channel = Some(Channel::Red),
                ("-imfchan", "g") => self.remap.channel = Some(Channel::Green),
                ("-imfchan", "b") => self.remap.channel = Some(Channel::Blue),
                ("-imfchan", "m") => self.remap.channel = Some(Channel::Alpha),
                ("-imfchan", "l") => self.remap.channel = Some(Channel::Luminance),
                // Hints on filtering.
                ("-blendu" | "-blendv" | "-boost" | "-texres", _) | ("-cc", "off") => {}
                ("-t", _) if pair(0.0, 0.0) == Vec2::ZERO => {}
                _ => self.ignored.push(option.to_owned()),
            }
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_read_on_either_side_of_the_path_and_in_any_case() {
        for text in [
            "-s 2 3 -clamp ON old -wood.png",
            "old -wood.png -S 2 3 -clamp on",
            "-s 2 3 old -wood.png -clamp On",
        ] {
            let MapLine { path, scale, clamps, .. } = MapLine::parse(text);
            assert_eq!((&*path, scale, clamps), ("old -wood.png", vec2(2.0, 3.0), true), "{text}");
        }
    }
}
