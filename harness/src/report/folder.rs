//! The report's files.

use std::path::Path;
use std::{fs, io};

use super::diff::DiffReport;
use super::markdown::{self, Summary};
use super::{html, junit};
use crate::output::{OutputError, OutputFile};

/// Where `index.html`, `report.json`, `junit.xml` and `summary.md` go.
#[derive(Clone, Debug)]
pub struct ReportFolder {
    outputs: Vec<OutputFile>,
}

struct ReportFile {
    name: &'static str,
    /// Text that every such file holds, and that another of its name is unlikely to.
    mark: &'static str,
    contents: fn(&DiffReport) -> io::Result<Vec<u8>>,
}

const FILES: [ReportFile; 4] = [
    ReportFile { name: "index.html", mark: "<title>harness: ", contents: html::page },
    ReportFile {
        name: "report.json",
        mark: "\"generator\": \"harness\"",
        contents: |report| Ok(format!("{:#}\n", report.to_json()).into()),
    },
    ReportFile {
        name: "junit.xml",
        mark: "<testsuites name=\"harness\"",
        contents: junit::document,
    },
    ReportFile {
        name: "summary.md",
        mark: markdown::MARK,
        contents: |report| Ok(Summary(report).to_string().into()),
    },
];

impl ReportFolder {
    /// Makes the folder, and removes an earlier report from it. Call it before the run: if that
    /// stops early, no older report is left to be taken for its result.
    ///
    /// Fails if one of the names is taken by a file that is no part of a report.
    pub fn prepare(folder: &Path) -> Result<Self, OutputError> {
        fs::create_dir_all(folder).map_err(OutputError::at(folder))?;
        let cleared = FILES.map(|file| {
            let output = OutputFile::check(&folder.join(file.name))?;
            file.clear(output.path()).map_err(OutputError::at(output.path()))?;
            Ok(output)
        });
        Ok(Self { outputs: cleared.into_iter().collect::<Result<_, _>>()? })
    }

    /// Writes every file, and returns the page's path.
    pub fn write(&self, report: &DiffReport) -> Result<&Path, OutputError> {
        for (output, file) in self.outputs.iter().zip(FILES) {
            output.write(&(file.contents)(report).map_err(OutputError::at(output.path()))?)?;
        }
        Ok(self.outputs[0].path())
    }
}

impl ReportFile {
    fn clear(&self, path: &Path) -> io::Result<()> {
        if !path.exists() {
            return Ok(());
        }
        if path.is_file() && String::from_utf8_lossy(&fs::read(path)?).contains(self.mark) {
            return fs::remove_file(path);
        }
        Err(io::Error::other(
            "it is no part of an earlier report. Move it, or choose another folder",
        ))
    }
}
