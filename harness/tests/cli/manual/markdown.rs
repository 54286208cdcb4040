//! The code, links and headings of a page.

use std::path::{Path, PathBuf};

pub struct Page {
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

#[derive(Debug)]
pub enum Block {
    Fenced {
        language: String,
        text: String,
        /// The name in "as `NAME`:", if that comes just before it.
        file: Option<String>,
    },
    Inline(String),
}

impl Page {
    pub fn read(path: &Path) -> Self {
        let text = std::fs::read_to_string(path).unwrap();
        let (mut blocks, mut links, mut anchors) = (Vec::new(), Vec::new(), Vec::new());
        // Prose and fenced blocks take turns.
        for parts in Vec::from_iter(text.split("\n```")).chunks(2) {
            let prose = Vec::from_iter(parts[0].split_whitespace()).join(" ");
            blocks.extend(prose.split('`').skip(1).step_by(2).map(|it| Block::Inline(it.into())));
            links.extend(
                prose.split("](").skip(1).filter_map(|it| Some(it.split_once(')')?.0.into())),
            );
            anchors.extend(parts[0].lines().filter(|line| line.starts_with('#')).map(anchor));
            if let Some((language, text)) = parts.get(1).and_then(|it| it.split_once('\n')) {
                let file =
                    prose.strip_suffix("`:").and_then(|it| Some(it.rsplit_once(" as `")?.1.into()));
                blocks.push(Block::Fenced { language: language.into(), text: text.into(), file });
            }
        }
        Self { path: path.into(), blocks, links, anchors }
    }
}

/// What GitHub calls a heading in a link.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}
