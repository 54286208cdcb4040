//! `harness export`.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::options::FrameOptions;
use super::terminal::print;
use crate::output::{OutputError, OutputFile};

/// Lists what exports have written to a folder. Only those files, unchanged, are ever replaced.
const LEDGER: &str = ".harness-export";

#[derive(Args)]
pub struct ExportCommand {
    /// A built-in name, a scene file, a model or a WGSL shader
    scene: String,
    /// The folder to write to. Files that you made or edited there are never replaced
    #[arg(short, long, visible_alias = "out", value_name = "DIR")]
    output: PathBuf,
    /// Add the meshes, mip levels, matrices and lights of the frame at --time and --size
    #[arg(long)]
    baked: bool,
    #[command(flatten)]
    view: FrameOptions,
}

impl ExportCommand {
    pub fn run(&self) -> Result<()> {
        let mut export = assets::Export::new(&self.scene, &self.view.settings)?;
        let index = self.baked.then(|| export.bake(self.view.time, self.view.size));
        write_all(&self.output, export.files())?;
        for path in [export.scene_file()].into_iter().chain(index) {
            print(format_args!("{}\n", self.output.join(path).display()))?;
        }
        Ok(())
    }
}

/// Writes nothing if someone else's file is in the way of any of `files`.
fn write_all<'a>(folder: &Path, files: impl Iterator<Item = (&'a Path, &'a [u8])>) -> Result<()> {
    fs::create_dir_all(folder).map_err(OutputError::at(folder))?;
    let ledger = OutputFile::check(&folder.join(LEDGER))?;
    let text = existing(ledger.path())?.unwrap_or_default();
    let mut entries: BTreeSet<_> =
        String::from_utf8_lossy(&text).lines().map(String::from).collect();

    let mut changes = Vec::new();
    for (name, contents) in files {
        let path = folder.join(name);
        match existing(&path)? {
            Some(old) if old == contents => continue,
            Some(old) => {
                ensure!(
                    entries.contains(&entry(name, &old)),
                    "{} is in the way: export did not write it, or it has been edited. \
                     Move it, or export to another folder. Nothing was written",
                    path.display()
                );
                OutputFile::check(&path)?;
            }
            None => {}
        }
        entries.insert(entry(name, contents));
        changes.push((path, contents));
    }

    // The ledger comes first, so that an export that is cut short can be run again.
    ledger.write(entries.into_iter().map(|line| line + "\n").collect::<String>().as_bytes())?;
    for (path, contents) in changes {
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(OutputError::at(parent))?;
        OutputFile::check(&path)?.write(contents)?;
    }
    Ok(())
}

/// The contents of the file at `path`, if there is one.
fn existing(path: &Path) -> Result<Option<Vec<u8>>> {
    let read = || match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(_) if path.is_file() => fs::read(path).map(Some),
        Ok(_) => Err(io::Error::other("something that is not a file is in the way")),
        Err(error) => Err(error),
    };
    read().with_context(|| format!("cannot write {}", path.display()))
}

/// A line of the ledger. If a new Rust changes the hash, an old file only counts as edited, and is kept.
fn entry(name: &Path, contents: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(contents);
    format!("{:016x} {name:?}", hasher.finish())
}
