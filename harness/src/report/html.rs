//! `index.html`: one file, with its pictures inside it.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use texmath::glam::Vec2;

use super::{DiffReport, DiffRow, cause_color, cause_map};
use crate::Cause;
use crate::picture::Encoding;

type Error = Box<dyn std::error::Error + Send + Sync>;

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    report: &'a DiffReport,
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    row: &'a DiffRow,
    /// A caption and a PNG in base 64.
    pictures: Vec<(&'static str, String)>,
}

pub fn page(report: &DiffReport) -> Result<String, Error> {
    let judged = if report.adapter.is_some() { "GPU" } else { "Image" };
    let sections = report.scenes.iter().map(|row| {
        let Ok(crate::Finding { verdict, .. }) = &row.finding else {
            return Ok(Section { row, pictures: Vec::new() });
        };
        let frames = [
            ("CPU", &verdict.reference),
            (judged, &verdict.judged),
            ("Causes", &cause_map(verdict)),
        ];
        let encode =
            |(caption, frame)| Ok((caption, BASE64_STANDARD.encode(Encoding::Png.encode(frame)?)));
        Ok(Section {
            row,
            pictures: frames.into_par_iter().map(encode).collect::<Result<_, Error>>()?,
        })
    });
    let mut sections = sections.collect::<Result<Vec<_>, Error>>()?;
    sections.sort_by_key(|section| std::cmp::Reverse(section.row.status()));
    Ok(Page { report, sections }.render()?)
}

impl Page<'_> {
    fn causes(&self) -> impl Iterator<Item = &'static str> {
        Cause::all().map(Cause::name)
    }
}

impl Section<'_> {
    /// Each cause's name, colour and pixel count.
    fn legend(&self) -> impl Iterator<Item = (&'static str, String, String)> {
        let entry = |(cause, count): (Cause, _)| {
            (cause.name(), format!("#{:06x}", cause_color(cause)), in_thousands(count))
        };
        self.row.counts().map(entry)
    }

    /// Where the worst pixel is, in percent of the frame. A lone pixel is lost in a shrunken picture.
    fn worst_place(&self) -> Option<Vec2> {
        let pixel = self.row.finding.as_ref().ok()?.verdict.worst?.pixel;
        Some((pixel.as_vec2() + 0.5) / self.row.size.as_vec2() * 100.0)
    }
}

fn in_thousands(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", in_thousands(count / 1000), count % 1000),
    }
}
