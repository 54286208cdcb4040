//! The manual, followed page by page: its files are saved, its commands are run, and what they print
//! is compared with what it shows. A `text` block is a formula or a fragment, and is left alone.

mod commands;
mod files;
mod markdown;
mod snippets;

use std::path::Path;

use self::commands::Shell;
use self::markdown::{Block, Page};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn pages() -> Vec<Page> {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths =
        Vec::from_iter(docs.filter(|path| path.extension().is_some_and(|it| it == "md")));
    paths.sort();
    [Path::new(ROOT).join("README.md")].iter().chain(&paths).map(|path| Page::read(path)).collect()
}

fn follow(page: &Page) {
    let shell = Shell::new();
    for block in &page.blocks {
        println!("{}: {block:?}", page.path.display());
        match block {
            Block::Fenced { language, text, file } => match language.as_str() {
                "sh" => text.lines().for_each(|line| shell.run(line)),
                "console" => shell.compare(text),
                "yaml" => {
                    let steps = text.lines().filter_map(|line| line.trim().strip_prefix("run: "));
                    steps.filter(|it| it.contains("harness")).for_each(|line| shell.run(line));
                }
                "toml" | "wgsl" | "json" => files::try_out(&shell, language, text, file.as_deref()),
                "rust" => snippets::assert_is_here(text),
                "text" => {}
                other => panic!("nothing runs a block of {other:?}"),
            },
            Block::Inline(code) if commands::is_whole(code) => shell.run(code),
            Block::Inline(_) => {}
        }
    }
}

#[test]
fn the_even_pages_can_be_followed() {
    pages().iter().step_by(2).for_each(follow);
}

#[test]
fn the_odd_pages_can_be_followed() {
    pages().iter().skip(1).step_by(2).for_each(follow);
}

#[test]
fn every_link_leads_somewhere_and_the_readme_leads_to_every_page() {
    let pages = pages();
    let mut broken = Vec::new();
    for page in &pages {
        for link in page.links.iter().filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let path =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let is_there = path.exists()
                && (heading.is_empty() || Page::read(&path).anchors.iter().any(|it| it == heading));
            broken.extend((!is_there).then(|| format!("{}: {link}", page.path.display())));
        }
    }
    assert_eq!(broken, [""; 0]);
    for page in &pages[1..] {
        let link = format!("docs/{}", page.path.file_name().unwrap().display());
        assert!(pages[0].links.contains(&link), "{link}");
    }
}
