//! An explanation as columns of text.

use std::fmt;

use harness_judge::Fate;
use texmath::glam::{UVec2, UVec3, Vec4};
use texmath::{CubeFace, Tap, ViewDimension};

use super::history::Explanation;
use super::primitive::{FragmentState, PrimitiveHistory};
use super::rows::{HistoryLine, ValueRow};
use crate::Cause;

/// A line of a table: cells, or text that runs across them.
pub enum TableLine {
    Aligned(Vec<String>),
    /// Cells with a value that is not permitted.
    Outside(Vec<String>),
    Across(String),
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (UVec2 { x, y }, size) = (self.pixel, self.size);
        writeln!(f, "{} at {}x{}, pixel ({x}, {y})", self.scene, size.x, size.y)?;
        self.tables().iter().try_for_each(|table| write_table(f, table))?;
        write!(f, "\n{}", self.conclusion())?;
        self.search_result().iter().try_for_each(|result| write!(f, "\n{result}"))
    }
}

impl Explanation {
    /// What became of each primitive, the values of those that are drawn, and the pixel.
    pub(crate) fn tables(&self) -> Vec<Vec<TableLine>> {
        let fates = match self.primitives.is_empty() {
            true => vec![TableLine::Across(
                "No primitive touches it, so it keeps the background.".into(),
            )],
            false => self.fates(),
        };
        let drawn = self.primitives.iter().filter(|primitive| !primitive.lines.is_empty());
        [fates].into_iter().chain(drawn.map(|it| self.values(it))).chain([self.result()]).collect()
    }

    fn fates(&self) -> Vec<TableLine> {
        let is_multisampled = self.primitives.iter().any(|primitive| {
            primitive.cpu.iter().chain(&primitive.gpu).any(|side| side.samples > Some(1))
        });
        let cells = |side: Option<FragmentState>, absent: &str| match side {
            Some(side) => [
                fate(side.fate, is_multisampled && side.samples.is_some()),
                format!("{:.7}", side.depth),
            ],
            None => [absent.into(), String::new()],
        };
        let row = |primitive: &PrimitiveHistory| {
            let gpu = self.is_traced.then(|| cells(primitive.gpu, "no fragment"));
            let note = if primitive.is_borderline { "on its edge" } else { "" };
            let cells =
                [primitive.title.clone()].into_iter().chain(cells(primitive.cpu, "not here"));
            TableLine::Aligned(
                cells.chain(gpu.into_iter().flatten()).chain([note.into()]).collect(),
            )
        };
        let header = ["primitive", "CPU", "depth", "GPU", "depth"];
        let header = header.into_iter().take(if self.is_traced { 5 } else { 3 }).map(String::from);
        [TableLine::Aligned(header.collect())]
            .into_iter()
            .chain(self.primitives.iter().map(row))
            .collect()
    }

    fn values(&self, primitive: &PrimitiveHistory) -> Vec<TableLine> {
        let cells = |label: String, cpu: [String; 4], gpu: [String; 4], last: String| {
            let gpu = gpu.into_iter().filter(|_| self.is_traced);
            [label].into_iter().chain(cpu).chain(gpu).chain([last]).collect()
        };
        let heading =
            |text: &str| [format!(" {text}"), String::new(), String::new(), String::new()];
        let mut lines = vec![
            TableLine::Across(primitive.title.clone()),
            TableLine::Aligned(cells(
                String::new(),
                heading("CPU"),
                heading("GPU"),
                "permitted".into(),
            )),
        ];
        lines.extend(primitive.lines.iter().map(|each| match each {
            HistoryLine::Sample(text) => TableLine::Across(format!("  {text}")),
            HistoryLine::Tap(tap, dimension, channels) => {
                let color = numbers(Some(tap.color), *channels, 4);
                TableLine::Aligned(cells(
                    format!("      {}", texel(tap, *dimension)),
                    color,
                    numbers(None, 0, 0),
                    String::new(),
                ))
            }
            HistoryLine::Value(row) => {
                let indent = if row.texture.is_some() { "    " } else { "  " };
                let [cpu, gpu] = [Some(row.cpu.value), row.gpu]
                    .map(|value| numbers(value, row.components.len(), row.decimals()));
                let line =
                    if row.outlier().is_some() { TableLine::Outside } else { TableLine::Aligned };
                line(cells(format!("{indent}{}", row.label), cpu, gpu, permitted(row)))
            }
        }));
        lines
    }

    fn result(&self) -> Vec<TableLine> {
        let line = |label: &str, cells: [String; 4]| {
            TableLine::Aligned([label.to_owned()].into_iter().chain(cells).collect())
        };
        let number = |value| self.format.number(value).to_string();
        let mut lines = vec![
            line("pixel", ["red", "green", "blue", "alpha"].map(String::from)),
            line("  CPU", self.pixels[0].map(number)),
            line(if self.is_of_gpu { "  GPU" } else { "  judged" }, self.pixels[1].map(number)),
        ];
        let mut ranges: Vec<_> = self.outcomes.iter().map(|each| (each.low, each.high)).collect();
        ranges.sort_unstable();
        ranges.dedup();
        for (index, (low, high)) in ranges.into_iter().enumerate() {
            let cells =
                [0, 1, 2, 3].map(|channel| match [low[channel], high[channel]].map(number) {
                    [low, high] if low == high => low,
                    [low, high] => format!("{low} to {high}"),
                });
            lines.push(line(if index == 0 { "  permitted" } else { "  or" }, cells));
        }
        lines
    }

    pub(crate) fn conclusion(&self) -> String {
        let verdict = match self.cause {
            Cause::Identical => "The pixel is identical to the CPU's.".into(),
            Cause::Unexplained => match self.region {
                Some(region) => format!("The pixel is unexplained: {region}."),
                None if self.outcomes.iter().any(|it| it.admits(self.pixels[1])) => {
                    "The pixel counts as unexplained. It fits only rare trials, which a frame does not get \
                     once it has failed at many others."
                        .into()
                }
                None => "The pixel is unexplained.".into(),
            },
            Cause::Unportable | Cause::Accepted => format!(
                "The pixel depends on an indeterminate value: {}.",
                self.indeterminate_lines.join("; ")
            ),
            allowed => format!("The pixel differs, and `{}` explains it.", allowed.name()),
        };
        match (&self.divergence, self.is_traced) {
            (Some(divergence), _) => format!("{verdict} {divergence}"),
            (None, true) => {
                format!("{verdict} At every stage the GPU is within what is permitted.")
            }
            (None, false) if self.is_of_gpu && self.region.is_some() => format!(
                "{verdict} The stages are the CPU's: the GPU is not traced where no pixel is wrong by itself."
            ),
            (None, false) if self.is_of_gpu => {
                format!("{verdict} The stages are the CPU's: the GPU's could not be traced here.")
            }
            (None, false) if self.cause == Cause::Unportable => verdict,
            (None, false) => {
                format!("{verdict} The stages are the CPU's: compare yours with them.")
            }
        }
    }
}

fn fate(fate: Fate, is_multisampled: bool) -> String {
    match fate {
        Fate::Culled => "culled".into(),
        Fate::Missed => "misses".into(),
        Fate::Discarded => "discarded".into(),
        Fate::Hidden => "fails the depth test".into(),
        Fate::Overdrawn => "drawn over".into(),
        Fate::Drawn(samples) if is_multisampled => format!("drawn on {samples} of 4"),
        Fate::Drawn(_) => "drawn".into(),
    }
}

/// Such as `0.250 × L2 (12, 40)`.
fn texel(
    &Tap { level, texel: UVec3 { x, y, z }, weight, .. }: &Tap,
    dimension: ViewDimension,
) -> String {
    let place = match dimension {
        ViewDimension::D1 => format!("({x})"),
        ViewDimension::D2 => format!("({x}, {y})"),
        ViewDimension::D3 | ViewDimension::D2Array | ViewDimension::CubeArray => {
            format!("({x}, {y}, {z})")
        }
        ViewDimension::Cube => {
            let faces: [_; CubeFace::ALL.len()] = ["+x", "-x", "+y", "-y", "+z", "-z"];
            format!("{} ({x}, {y})", faces[z as usize])
        }
    };
    format!("{weight:.3} × L{level} {place}")
}

/// The first `count` components, each with room for a sign.
fn numbers(value: Option<Vec4>, count: usize, places: usize) -> [String; 4] {
    [0, 1, 2, 3].map(|index| match value.filter(|_| index < count).map(|value| value[index]) {
        Some(number) if number < 0.0 => format!("{number:.places$}"),
        Some(number) => format!(" {:.places$}", number.abs()),
        None => String::new(),
    })
}

fn permitted(row: &ValueRow) -> String {
    let places = row.decimals();
    let range = match row.components.len() {
        _ if row.largest_move() > 1e29 => "anything".into(),
        1 => format!("{:.places$} to {:.places$}", row.cpu.low.x, row.cpu.high.x),
        _ => format!("±{:.places$}", row.largest_move()),
    };
    if row.outlier().is_some() { format!("{range}  <- outside") } else { range }
}

/// Writes a blank line, and then each cell to the left of its column.
fn write_table(f: &mut fmt::Formatter<'_>, lines: &[TableLine]) -> fmt::Result {
    let width = |column: usize| {
        let cells = lines.iter().filter_map(|line| match line {
            TableLine::Aligned(cells) | TableLine::Outside(cells) => cells.get(column),
            TableLine::Across(_) => None,
        });
        cells.map(|cell| cell.chars().count() + 2).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..10).map(width).collect();
    writeln!(f)?;
    lines.iter().try_for_each(|line| match line {
        TableLine::Across(text) => writeln!(f, "{text}"),
        TableLine::Aligned(cells) | TableLine::Outside(cells) => {
            let padded = cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}"));
            writeln!(f, "{}", padded.collect::<String>().trim_end())
        }
    })
}
