//! `index.html`: one file, with its pictures inside it.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use cpuraster::Frame;
use cpuraster::replay::Freedom;
use rayon::prelude::*;
use texmath::glam::Vec2;

use super::{DiffReport, DiffRow};
use crate::picture::Encoding;
use crate::{Cause, Verdict};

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
        let Ok(verdict) = &row.verdict else { return Ok(Section { row, pictures: Vec::new() }) };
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

fn cause_map(verdict: &Verdict) -> Frame {
    let mut map = verdict.reference.to_srgb8().into_owned();
    for (pixel, &cause) in map.bytes_mut().as_chunks_mut().0.iter_mut().zip(&verdict.causes) {
        *pixel = (color(cause) << 8 | 0xff).to_be_bytes();
    }
    map
}

/// Okabe and Ito's palette, whose colours stay apart with any kind of colour blindness.
/// Indigo stands in for its orange, so that no allowed cause looks like a failure.
fn color(cause: Cause) -> u32 {
    match cause {
        Cause::Identical => 0x000000,
        Cause::Allowed(Freedom::Rounding) => 0x303030,
        Cause::Allowed(Freedom::Edge) => 0x56b4e9,
        Cause::Allowed(Freedom::Depth) => 0xcc79a7,
        Cause::Allowed(Freedom::Texel) => 0x009e73,
        Cause::Allowed(Freedom::Lod) => 0x0072b2,
        Cause::Allowed(Freedom::Math) => 0xf0e442,
        Cause::Allowed(Freedom::Anisotropy) => 0x4b32b4,
        Cause::Allowed(Freedom::Line) => 0xffffff,
        Cause::Unexplained => 0xd55e00,
    }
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
            (cause.name(), format!("#{:06x}", color(cause)), in_thousands(count))
        };
        self.row.counts().map(entry)
    }

    /// Where the worst pixel is, in percent of the frame. A lone pixel is lost in a shrunken picture.
    fn worst_place(&self) -> Option<Vec2> {
        let pixel = self.row.verdict.as_ref().ok()?.worst?.pixel;
        Some((pixel.as_vec2() + 0.5) / self.row.size.as_vec2() * 100.0)
    }
}

fn in_thousands(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", in_thousands(count / 1000), count % 1000),
    }
}
