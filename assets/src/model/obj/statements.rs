//! The lines of an OBJ or MTL file, as exporters really write them.

use std::borrow::Cow;
use std::fmt::Display;

use crate::error::LoadError;

/// A keyword and what follows it, with continued lines joined.
pub struct Statement<'a> {
    pub line: usize,
    text: Cow<'a, str>,
    /// The length of the keyword.
    split: usize,
}

impl Statement<'_> {
    /// In lower case.
    pub fn keyword(&self) -> Cow<'_, str> {
        match self.written_keyword() {
            word if word.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                word.to_ascii_lowercase().into()
            }
            word => word.into(),
        }
    }

    pub fn written_keyword(&self) -> &str {
        &self.text[..self.split]
    }

    /// All after the keyword and the character that ends it.
    fn rest(&self) -> &str {
        let mut rest = self.text[self.split..].chars();
        rest.next();
        rest.as_str()
    }

    /// The words after the keyword, up to any comment. Each spelling of a number that is not finite is `nan`.
    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        let rest = self.rest();
        let is_plain = !rest.bytes().any(|byte| matches!(byte, b'#' | b'n' | b'N'));
        let mut comments = rest.match_indices('#').filter(|&(at, _)| !is_msvc_mark(rest, at));
        let end = if is_plain { None } else { comments.next() }.map_or(rest.len(), |(at, _)| at);
        let words = rest[..end].split_whitespace();
        words.map(move |word| if !is_plain && is_not_finite(word) { "nan" } else { word })
    }

    /// All after the keyword, as a name or a path. Those may hold a `#`, as in `Material #25`, so
    /// a comment's has a space on both sides.
    pub fn name(&self) -> &str {
        let name = self.rest().split(" # ").next().unwrap_or_default();
        if name.starts_with("# ") { "" } else { name.trim() }
    }

    pub fn problem(&self, cause: impl Display) -> LoadError {
        let text: String = self.text.chars().take(80).filter(|c| !c.is_control()).collect();
        LoadError::new("", format_args!("line {}: {cause}: `{text}`", self.line))
    }
}

/// Whether the `#` at this place is that of `1.#IND`, `1.#QNAN`, `1.#SNAN` or `1.#INF`, as older MSVC prints
/// them. At a low precision they are "rounded" to the likes of `1.#J` and `1.#R`.
fn is_msvc_mark(text: &str, at: usize) -> bool {
    text[..at].ends_with("1.") && text[at + 1..].starts_with(['I', 'J', 'Q', 'R', 'S', 'T'])
}

/// Newer MSVC prints `-nan(ind)` and `nan(snan)`.
fn is_not_finite(word: &str) -> bool {
    let number = word.split('(').next().unwrap_or_default().parse::<f64>();
    word.contains('#') || number.is_ok_and(|number| !number.is_finite())
}

/// The statements of `text`, whose lines end in LF, CRLF or CR.
pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    // Files that were joined have byte-order marks within.
    fn trim(line: &str) -> &str {
        line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\0'))
    }
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(trim));
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, text)| !text.is_empty() && !text.starts_with('#'))?;
        let mut text = Cow::Borrowed(first);
        while text.ends_with('\\') {
            text.to_mut().pop();
            text.to_mut().extend([" ", lines.next().unwrap_or_default().1]);
        }
        // Any other character ends it, such as a no-break space in whatever encoding.
        let split = text.bytes().take_while(u8::is_ascii_graphic).count();
        Some(Statement { line, text, split })
    })
}

pub fn finite(word: &str) -> Option<f32> {
    word.parse().ok().filter(|number: &f32| number.is_finite())
}
