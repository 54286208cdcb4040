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
    pub fn keyword(&self) -> &str {
        &self.text[..self.split]
    }

    /// The words after the keyword, up to any comment.
    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.text[self.split..].split('#').next().unwrap_or_default().split_ascii_whitespace()
    }

    /// All after the keyword, as a name or a path. Those may hold a `#`, as in `Material #25`, so
    /// a comment's has a space on both sides.
    pub fn name(&self) -> &str {
        self.text[self.split..].split(" # ").next().unwrap_or_default().trim()
    }

    pub fn problem(&self, cause: impl Display) -> LoadError {
        let text: String = self.text.chars().take(80).filter(|c| !c.is_control()).collect();
        LoadError::new("", format_args!("line {}: {cause}: `{text}`", self.line))
    }
}

/// The statements of `text`, whose lines end in LF, CRLF or CR.
pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, text)| !text.is_empty() && !text.starts_with('#'))?;
        let mut text = Cow::Borrowed(first);
        while text.ends_with('\\') {
            text.to_mut().pop();
            text.to_mut().extend([" ", lines.next().unwrap_or_default().1]);
        }
        let split = text.bytes().take_while(|byte| !byte.is_ascii_whitespace()).count();
        Some(Statement { line, text, split })
    })
}
