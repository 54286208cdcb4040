//! `index.html`: one file, with its pixels, style and script inside it.
//!
//! All text and charts are made here, and the script adds the viewer. So users' text reaches the page
//! only through the templates' escaping, and the page can be read where scripts are blocked.

mod charts;
mod prose;

use std::io;
use std::path::is_separator;

use askama::Template;

use self::charts::CauseEntry;
use super::diff::{DiffReport, DiffRow};
use super::passage::Passage;
use super::status::Status;
use crate::Cause;
use crate::explain::TableLine;
use crate::output::{in_thousands, table};
use crate::probe::Profile;

const STYLE: &str = include_str!("../../../templates/style.css");
const SCRIPT: &str = concat!(
    include_str!("../../../templates/pixels.js"),
    include_str!("../../../templates/gestures.js"),
    include_str!("../../../templates/stage.js"),
    include_str!("../../../templates/viewer.js"),
    include_str!("../../../templates/overview.js"),
    include_str!("../../../templates/page.js"),
);

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    report: &'a DiffReport,
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    row: &'a DiffRow,
}

pub fn page(report: &DiffReport) -> io::Result<Vec<u8>> {
    let sections = report.failures_first().into_iter().map(|row| Section { row });
    let page = Page { report, sections: sections.collect() };
    Ok(page.render().map_err(io::Error::other)?.into())
}

impl Page<'_> {
    /// What the judged frames are called.
    fn side(&self) -> &'static str {
        if self.report.adapter.is_some() { "GPU" } else { "Image" }
    }

    /// A frame time, in percent of the longest.
    fn time_share(&self, ms: &f64) -> String {
        let timings = self.report.scenes.iter().filter_map(DiffRow::timing);
        let longest = timings.map(|it| it.cpu_ms.max(it.gpu_ms)).fold(f64::MIN_POSITIVE, f64::max);
        format!("{:.2}", 100.0 * ms / longest)
    }

    /// Each size of the profile: its name, its value, its limit, and the percentage of that.
    fn sizes(&self) -> impl Iterator<Item = (&'static str, String, String, String)> {
        let limits = Profile::specification().precision.sizes();
        let sizes = self.report.profile.precision.sizes().into_iter().zip(limits);
        sizes.map(|((name, size), (_, limit))| {
            let share = format!("{:.1}", 100.0 * size / limit);
            (name, table::figure(size), table::figure(limit), share)
        })
    }
}

impl Section<'_> {
    fn causes(&self) -> Vec<CauseEntry> {
        charts::causes(self.row.figures())
    }

    /// The causes that some pixel has, with the failing ones first.
    fn legend(&self) -> Vec<CauseEntry> {
        let mut causes = self.causes();
        causes.retain(|cause| cause.pixels > 0);
        causes.sort_by_key(|cause| !cause.fails);
        causes
    }

    /// The pixels that are not identical.
    fn differing(&self) -> usize {
        self.causes().iter().skip(1).map(|cause| cause.pixels).sum()
    }

    /// What the verdicts sort by: passes, then errors, and then failures by their pixels.
    fn severity(&self) -> usize {
        match self.row.status() {
            Status::Pass => 0,
            Status::Error => 1,
            Status::Fail => {
                2 + self.causes().iter().filter(|it| it.fails).map(|it| it.pixels).sum::<usize>()
            }
        }
    }

    /// The name, as a folder with its slash and a file.
    fn path(&self) -> (&str, &str) {
        let name = &self.row.name;
        let last = name.trim_end_matches(is_separator).rfind(is_separator);
        name.split_at(last.map_or(0, |slash| slash + 1))
    }

    fn spans<'a>(&self, text: &'a str) -> Vec<prose::Span<'a>> {
        let paths = self.row.digest().into_iter().flat_map(|digest| &digest.paths);
        prose::spans(text, &Vec::from_iter(paths.chain([&self.row.name]).map(String::as_str)))
    }

    /// Some pixels, in percent of the frame.
    fn share(&self, pixels: &usize) -> String {
        format!("{:.2}", 100.0 * *pixels as f64 / f64::from(self.row.size.element_product()))
    }

    /// The verdict in a few words.
    fn gist(&self) -> String {
        match self.row.digest().map(|it| (it.passes, it.figures.count(Cause::Unexplained))) {
            None => "not judged".into(),
            Some(_) if self.row.digest().is_some_and(|it| !it.unportable.is_empty()) => {
                "not portable".into()
            }
            Some((false, 0)) => "baseline changed".into(),
            Some((false, count)) => format!("{} unexplained", in_thousands(count)),
            Some(_) if self.row.is_loose() => "pass, loosely".into(),
            Some(_) => "pass".into(),
        }
    }
}
