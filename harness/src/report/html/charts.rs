//! The figures that the page draws as bars.

use crate::output::in_thousands;
use crate::report::causes::cause_color;
use crate::report::figures::Figures;
use crate::{Cause, Widths};

/// The last half-width of each column of the chart of intervals, in steps.
const WIDTH_ENDS: [f32; 9] = [1.0, 1.5, 2.0, 3.0, 4.0, 8.0, 16.0, 32.0, f32::INFINITY];

/// A line of the legend.
pub struct CauseEntry {
    pub name: &'static str,
    pub meaning: &'static str,
    /// Its index in the packed pixels.
    pub place: usize,
    pub fails: bool,
    pub color: String,
    pub pixels: usize,
    pub count: String,
}

/// A column of a histogram. Its texts have four letters at most, to fit on a phone.
pub struct Column {
    pub label: String,
    pub value: String,
    /// In percent of the chart's height.
    pub height: f32,
    /// The height of the part that is marked as bad.
    pub marked: f32,
}

pub fn causes(figures: Option<&Figures>) -> Vec<CauseEntry> {
    let entry = |(place, cause): (usize, Cause)| {
        let pixels = figures.map_or(0, |it| it.count(cause));
        let (name, color) = (cause.name(), format!("#{:06x}", cause_color(cause)));
        let (meaning, fails, count) = (cause.meaning(), cause.fails(), in_thousands(pixels));
        CauseEntry { name, meaning, place, fails, color, pixels, count }
    };
    Cause::all().enumerate().map(entry).collect()
}

/// The error histogram, on a log scale so that one pixel shows beside a million.
pub fn errors(figures: &Figures) -> Vec<Column> {
    let most = figures.errors.iter().map(|bar| bar.pixels).fold(1, usize::max);
    let height = |pixels: usize| 100.0 * (pixels as f32).ln_1p() / (most as f32).ln_1p();
    let columns = figures.errors.iter().map(|bar| Column {
        label: match (*bar.steps.start(), *bar.steps.end()) {
            (first, u16::MAX) => format!(">{}", first - 1),
            (first, last) if first == last => first.to_string(),
            (_, last) => format!("≤{last}"),
        },
        value: short_count(bar.pixels),
        height: height(bar.pixels),
        marked: height(bar.unexplained),
    });
    columns.collect()
}

/// Such as `987`, `1.2k` or `34M`, rounded down.
fn short_count(count: usize) -> String {
    let (tenths, unit) = match count {
        ..1000 => return count.to_string(),
        1000..1_000_000 => (count / 100, 'k'),
        _ => (count / 100_000, 'M'),
    };
    match tenths {
        ..100 => format!("{}.{}{unit}", tenths / 10, tenths % 10),
        _ => format!("{}{unit}", tenths / 10),
    }
}

/// The share of the drawn pixels whose interval has each width.
pub fn widths(widths: &Widths) -> Vec<Column> {
    let mut counts = [0; WIDTH_ENDS.len()];
    for (half_width, count) in widths.histogram() {
        counts[WIDTH_ENDS.partition_point(|&end| end < half_width)] += count;
    }
    let total = counts.iter().sum::<u32>().max(1) as f32;
    let most = counts.into_iter().fold(1, u32::max) as f32;
    let columns = WIDTH_ENDS.into_iter().zip(counts).map(|(end, count)| {
        let percent = 100.0 * count as f32 / total;
        Column {
            label: if end.is_finite() { format!("±{end}") } else { "more".into() },
            value: match percent {
                0.0 => "0".into(),
                ..1.0 => "<1%".into(),
                _ => format!("{}%", percent.floor()),
            },
            height: 100.0 * count as f32 / most,
            marked: 0.0,
        }
    });
    columns.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_has_two_digits_at_least_and_four_letters_at_most() {
        let texts = [999, 1000, 1290, 9999, 10_000, 999_999, 2_073_600].map(short_count);
        assert_eq!(texts, ["999", "1.0k", "1.2k", "9.9k", "10k", "999k", "2.0M"]);
    }
}
