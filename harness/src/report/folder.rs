//! The report's files.

use std::path::Path;
use std::{fs, io};

use super::{DiffReport, html};
use crate::output::{Output, OutputError};

/// Where `index.html` and `report.json` go.
#[derive(Clone, Debug)]
pub struct ReportFolder {
    page: Output,
    json: Output,
}

impl ReportFolder {
    /// Makes the folder, and removes those two files from it. Call it before the run: if that
    /// stops early, no older report is left to be taken for its result.
    pub fn prepare(folder: &Path) -> Result<Self, OutputError> {
        fs::create_dir_all(folder).map_err(OutputError::at(folder))?;
        let clear = |name| {
            let output = Output::check(&folder.join(name))?;
            match fs::remove_file(output.path()) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    Err(OutputError::at(output.path())(error))
                }
                _ => Ok(output),
            }
        };
        Ok(Self { json: clear("report.json")?, page: clear("index.html")? })
    }

    /// Writes both files, and returns the page's path.
    pub fn write(&self, report: &DiffReport) -> Result<&Path, OutputError> {
        let page = html::page(report).map_err(io::Error::other);
        self.page.write(page.map_err(OutputError::at(self.page.path()))?.as_bytes())?;
        self.json.write(format!("{:#}\n", report.to_json()).as_bytes())?;
        Ok(self.page.path())
    }
}
