//! What a program leaves in a resource, and how near two devices must come.

use wgpu::TextureFormat;

use crate::formats;

pub struct Output {
    pub name: String,
    /// The names and lengths of the axes of `words`, the fastest first.
    pub axes: Vec<(&'static str, u32)>,
    pub words: Vec<u32>,
    pub tolerance: Tolerance,
}

/// All but `Exact` take the words as floats, four to a texel.
#[derive(Clone, Copy, Debug)]
pub enum Tolerance {
    Exact,
    Absolute(f32),
    /// So many steps of the format, at the larger of the two values.
    Steps(TextureFormat, u32),
    /// The same, but no finer than the steps at 1, since a small difference of large terms has their errors.
    StepsAtOne(TextureFormat, u32),
}

impl Tolerance {
    /// For a value that was rounded to `format`. WebGPU lets a device round either way.
    pub fn rounded(format: TextureFormat, times: u32) -> Self {
        if formats::scalar(format) == "f32" { Self::Steps(format, times) } else { Self::Exact }
    }

    fn allows(self, channel: usize, words: [u32; 2]) -> bool {
        let [a, b] = words.map(f32::from_bits);
        let larger = a.abs().max(b.abs());
        // Stored values are whole steps apart. The half is for the error in decoding them.
        let steps = |format, count, at| (count as f32 + 0.5) * formats::step(format, channel, at);
        let limit = match self {
            Self::Exact => return words[0] == words[1],
            Self::Absolute(limit) => limit,
            Self::Steps(format, count) => steps(format, count, larger),
            Self::StepsAtOne(format, count) => steps(format, count, larger.max(1.0)),
        };
        a == b || (a.is_nan() && b.is_nan()) || (larger.is_finite() && (a - b).abs() <= limit)
    }
}

impl Output {
    pub fn list(name: &str, words: Vec<u32>) -> Self {
        Self {
            name: name.to_owned(),
            axes: vec![("word", words.len() as u32)],
            words,
            tolerance: Tolerance::Exact,
        }
    }

    /// Where this first differs from what lavapipe left, and how.
    pub fn difference(&self, expected: &Self) -> Option<String> {
        let pair = |index: usize| [self.words[index], expected.words[index]];
        let mut wrong = (0..expected.words.len())
            .filter(|&index| !self.tolerance.allows(index % 4, pair(index)));
        let first = wrong.next()?;
        let [ours, theirs] = pair(first).map(|word| match self.tolerance {
            Tolerance::Exact => format!("{word:#x}"),
            _ => f32::from_bits(word).to_string(),
        });
        Some(format!(
            "{} has {ours} at {}, and {theirs} on lavapipe. {} of {} values are beyond {:?}",
            self.name,
            self.coordinates(first as u32),
            1 + wrong.count(),
            self.words.len(),
            self.tolerance,
        ))
    }

    fn coordinates(&self, mut index: u32) -> String {
        let mut coordinates = Vec::new();
        for (axis, length) in &self.axes {
            coordinates.push(format!("{axis} {}", index % length));
            index /= length;
        }
        coordinates.join(", ")
    }
}
