//! Lettering for labels, from a public-domain bitmap font.

use font8x8::legacy::BASIC_LEGACY;

use crate::error::{LoadError, require};

/// The side of a character, in dots.
pub const SIDE: i32 = 8;

/// Fails unless the font has every character of `text`.
pub fn check(text: &str, key: &str) -> Result<(), LoadError> {
    let is_printable = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    require(is_printable && text.len() <= 256, key, "at most 256 printable ASCII characters")
}

/// Whether the dot at `x` and `y`, from the top left of a checked line of `text`, is inked.
pub fn is_inked(text: &str, x: i32, y: i32) -> bool {
    let character = usize::try_from(x.div_euclid(SIDE)).ok().and_then(|at| text.as_bytes().get(at));
    let row =
        character.and_then(|&code| BASIC_LEGACY[usize::from(code)].get(usize::try_from(y).ok()?));
    row.is_some_and(|row| row >> (x % SIDE) & 1 == 1)
}
