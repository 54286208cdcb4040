//! `junit.xml`: a test case for each scene, for a CI server's list of tests.

use std::io;

use askama::Template;

use super::diff::DiffReport;
use super::status::Status;
use crate::output::printable;

#[derive(Template)]
#[template(path = "junit.xml")]
struct JunitDocument<'a> {
    report: &'a DiffReport,
}

pub fn document(report: &DiffReport) -> io::Result<Vec<u8>> {
    Ok(JunitDocument { report }.render().map_err(io::Error::other)?.into())
}

/// The element that holds the complaint of a scene that did not pass.
fn element(status: Status) -> &'static str {
    if status == Status::Fail { "failure" } else { "error" }
}
