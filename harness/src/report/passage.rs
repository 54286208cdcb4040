//! The parts of an account of a scene: sentences, and quoted lines of its shaders.

use std::fmt;

use assets::Scene;
use harness_judge::Unportable;

use crate::Verdict;

/// A minified shader is all one line.
const MAX_QUOTED_LETTERS: usize = 200;

#[derive(Clone, Debug)]
pub enum Passage {
    Sentence(String),
    Quote(Quote),
}

/// A line of a shader.
#[derive(Clone, Debug)]
pub struct Quote {
    path: String,
    pub line: u32,
    pub text: String,
}

impl Quote {
    /// Each line that `verdict` names.
    pub fn of_unportable_lines(verdict: &Verdict, scene: &Scene) -> Vec<Self> {
        let quote = |path: &String, line: u32| {
            let mut files = scene.materials().iter().filter_map(|it| Some(&it.module()?.parsed));
            let whole = files
                .find(|file| file.path == *path)?
                .text()
                .lines()
                .nth(line.checked_sub(1)? as usize)?;
            let mut letters = whole.trim().chars().map(|it| if it == '\t' { ' ' } else { it });
            let mut text = String::from_iter(letters.by_ref().take(MAX_QUOTED_LETTERS));
            text.extend(letters.next().map(|_| '…'));
            Some(Self { path: path.clone(), line, text })
        };
        let found = verdict.unportable.iter().chain(&verdict.accepted);
        found.flat_map(|it| lines(it).filter_map(|line| quote(&it.path, line))).collect()
    }

    /// Those of the `quotes` that are of `found`.
    pub fn of<'a>(found: &'a Unportable, quotes: &'a [Self]) -> impl Iterator<Item = Passage> + 'a {
        let find = |line| quotes.iter().find(|it| it.path == found.path && it.line == line);
        lines(found).filter_map(find).cloned().map(Passage::Quote)
    }
}

fn lines(found: &Unportable) -> impl Iterator<Item = u32> {
    found.origin.into_iter().chain([found.line])
}

impl fmt::Display for Passage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sentence(text) => f.write_str(text),
            Self::Quote(Quote { line, text, .. }) => write!(f, "{line:>7} | {text}"),
        }
    }
}
