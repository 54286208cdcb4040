//! `index.html`: one file, with its pixels, style and script inside it.
//!
//! All text and charts are made here, and the script adds the viewer. So users' text reaches the page
//! only through the templates' escaping, and the page can be read where scripts are blocked.

mod charts;

use std::io;

use askama::Template;

use self::charts::CauseEntry;
use super::diff::{DiffReport, DiffRow};
use crate::Cause;
use crate::output::{in_thousands, table};
use crate::probe::Profile;

const STYLE: &str = include_str!("../../../templates/style.css");
const SCRIPT: &str = concat!(
    include_str!("../../../templates/pixels.js"),
    include_str!("../../../templates/stage.js"),
    include_str!("../../../templates/viewer.js"),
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
