//! Rows of texels, from one layout to another on SIMD.
//!
//! ```text
//! bytes ─ unpack ─▶ Planes ─ pack ─▶ bytes
//! ```

use alloc::vec;
use alloc::vec::Vec;

use super::format::{Channels, Format, Layout};
use crate::lanes::{IntLanes, Kernel, Lanes, SimdLevel, WIDTH, outlined};

/// The texels that are converted at a time, which fit the first cache.
const RUN: usize = 512;
/// The commonest layout, which gets loops of its own with no branch.
const SRGBA8: Layout = Format::Rgba8Srgb.layout();

/// A row of texels as numbers, with each channel by itself.
pub(super) struct Planes {
    values: Vec<f32>,
    stride: usize,
}

impl Planes {
    /// Zeros. Each plane has room to read two runs of lanes from any texel.
    pub fn new(width: usize) -> Self {
        let stride = width.next_multiple_of(WIDTH) + 2 * WIDTH;
        Self { values: vec![0.0; 4 * stride], stride }
    }

    #[inline(always)]
    pub fn get(&self) -> [&[f32]; 4] {
        core::array::from_fn(|channel| &self.values[channel * self.stride..][..self.stride])
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> [&mut [f32]; 4] {
        let mut planes = self.values.chunks_exact_mut(self.stride);
        core::array::from_fn(|_| planes.next().expect("there are four"))
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.values.copy_from_slice(&other.values);
    }

    /// Takes the numbers in a row of `bytes`.
    pub fn unpack(&mut self, layout: Layout, bytes: &[u8]) {
        SimdLevel::best().run(Unpack { layout, as_bits: false, bytes, planes: self.get_mut() });
    }

    /// Rounds its numbers to fill `bytes`.
    pub fn pack(&self, layout: Layout, bytes: &mut [u8]) {
        SimdLevel::best().run(Pack { layout, as_bits: false, planes: self.get(), bytes });
    }
}

/// Converts rows from one layout to another. Each texel keeps its colour, and grey is taken from red.
pub(super) struct Converter {
    from: Layout,
    to: Layout,
    /// Whether both hold one kind of integer, which then never becomes a float.
    as_bits: bool,
    planes: Planes,
}

impl Converter {
    /// For rows of up to `width` texels.
    pub fn new(from: Layout, to: Layout, width: u32) -> Self {
        let as_bits = from.is_integer() && from.numeric == to.numeric;
        Self { from, to, as_bits, planes: Planes::new(RUN.min(width as usize)) }
    }

    /// Fills `output` with as many texels from `input`.
    pub fn convert(&mut self, input: &[u8], output: &mut [u8]) {
        let Self { from, to, as_bits, .. } = *self;
        if from == to {
            return output.copy_from_slice(input);
        }
        let level = SimdLevel::best();
        let one: &[f32] = if as_bits { &[f32::from_bits(1); RUN] } else { &[1.0; RUN] };
        for (input, output) in
            input.chunks(RUN * from.bytes()).zip(output.chunks_mut(RUN * to.bytes()))
        {
            level.run(Unpack {
                layout: from,
                as_bits,
                bytes: input,
                planes: self.planes.get_mut(),
            });
            let mut planes = self.planes.get();
            if (from.channels, to.channels) == (Channels::DepthStencil, Channels::Stencil) {
                planes[0] = planes[1];
            } else if from.channels != to.channels {
                let rgba = from.channels.to_rgba(planes, &[0.0; RUN], one);
                planes
                    .iter_mut()
                    .zip(to.channels.sources())
                    .for_each(|(plane, &source)| *plane = rgba[source]);
            }
            level.run(Pack { layout: to, as_bits, planes, bytes: output });
        }
    }
}

/// `input` in another layout.
pub(super) fn convert(from: Layout, input: &[u8], to: Layout) -> Vec<u8> {
    let count = input.len() / from.bytes();
    let mut output = vec![0; count * to.bytes()];
    Converter::new(from, to, count.min(RUN) as u32).convert(input, &mut output);
    output
}

/// Evaluates `$function::<F, BYTES, WORDS>` for the size of a texel.
macro_rules! by_size {
    ($layout:expr, $function:ident $arguments:tt) => {
        match $layout.bytes() {
            1 => $function::<F, 1, 1> $arguments,
            2 => $function::<F, 2, 1> $arguments,
            3 => $function::<F, 3, 1> $arguments,
            4 => $function::<F, 4, 1> $arguments,
            6 => $function::<F, 6, 2> $arguments,
            8 => $function::<F, 8, 2> $arguments,
            12 => $function::<F, 12, 3> $arguments,
            _ => $function::<F, 16, 4> $arguments,
        }
    };
}

struct Unpack<'a> {
    layout: Layout,
    as_bits: bool,
    bytes: &'a [u8],
    planes: [&'a mut [f32]; 4],
}

impl Kernel for Unpack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        if self.layout == SRGBA8 {
            outlined!(self.run_as::<F>(SRGBA8));
        } else {
            let layout = self.layout;
            outlined!(self.run_as::<F>(layout));
        }
    }
}

impl Unpack<'_> {
    #[inline(always)]
    fn run_as<F: Lanes>(mut self, layout: Layout) {
        let mut padded = [0; 16 * WIDTH];
        for (run, start) in (0..self.bytes.len()).step_by(WIDTH * layout.bytes()).enumerate() {
            let mut bytes = &self.bytes[start..];
            if bytes.len() < reach(layout.bytes()) {
                padded[..bytes.len()].copy_from_slice(bytes);
                bytes = &padded;
            }
            let values = layout.unpack::<F>(by_size!(layout, load_words(bytes)));
            for (channel, plane) in self.planes.iter_mut().enumerate().take(layout.count()) {
                let (value, numeric) = (values[channel], layout.numeric_of(channel));
                let value = if self.as_bits { value } else { numeric.to_number(value) };
                value.store(&mut plane[run * WIDTH..]);
            }
        }
    }
}

struct Pack<'a> {
    layout: Layout,
    as_bits: bool,
    planes: [&'a [f32]; 4],
    bytes: &'a mut [u8],
}

impl Kernel for Pack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        if self.layout == SRGBA8 {
            outlined!(self.run_as::<F>(SRGBA8));
        } else {
            let layout = self.layout;
            outlined!(self.run_as::<F>(layout));
        }
    }
}

impl Pack<'_> {
    #[inline(always)]
    fn run_as<F: Lanes>(self, layout: Layout) {
        let mut padded = [0; 16 * WIDTH];
        for (run, start) in (0..self.bytes.len()).step_by(WIDTH * layout.bytes()).enumerate() {
            let bytes = &mut self.bytes[start..];
            let mut values = [F::splat(0.0); 4];
            for (channel, plane) in self.planes.iter().enumerate().take(layout.count()) {
                let (value, numeric) = (F::load(&plane[run * WIDTH..]), layout.numeric_of(channel));
                values[channel] = if self.as_bits { value } else { numeric.nearest(value) };
            }
            let is_whole = bytes.len() >= reach(layout.bytes());
            let (words, target) =
                (layout.pack(values), if is_whole { &mut *bytes } else { &mut padded });
            by_size!(layout, store_words(words, target));
            if !is_whole {
                bytes.copy_from_slice(&padded[..bytes.len()]);
            }
        }
    }
}

/// A texel of 3 or 6 bytes is moved as whole words, which overlap the next texel.
#[inline(always)]
const fn moved(bytes: usize) -> usize {
    if bytes < 3 { bytes } else { bytes.next_multiple_of(4) }
}

/// The bytes that a texel for each lane touches.
#[inline(always)]
const fn reach(bytes: usize) -> usize {
    (WIDTH - 1) * bytes + moved(bytes)
}

/// The words of a texel of `BYTES` for each lane.
#[inline(always)]
fn load_words<F: Lanes, const BYTES: usize, const WORDS: usize>(bytes: &[u8]) -> [F::Int; 4] {
    let (mut rows, bytes) = ([[0.0; WORDS]; WIDTH], &bytes[..reach(BYTES)]);
    for (lane, row) in rows.iter_mut().enumerate() {
        for (word, bytes) in row.iter_mut().zip(bytes[lane * BYTES..][..moved(BYTES)].chunks(4)) {
            let mut whole = [0; 4];
            whole[..bytes.len()].copy_from_slice(bytes);
            *word = f32::from_le_bytes(whole);
        }
    }
    let mut words = [F::Int::splat(0); 4];
    for (word, column) in words.iter_mut().zip(F::load_rows(&rows)) {
        *word = column.bits();
    }
    words
}

/// The inverse of [`load_words`].
#[inline(always)]
fn store_words<F: Lanes, const BYTES: usize, const WORDS: usize>(
    words: [F::Int; 4],
    bytes: &mut [u8],
) {
    let (mut columns, mut rows) = ([F::splat(0.0); WORDS], [[0.0; WORDS]; WIDTH]);
    for (column, word) in columns.iter_mut().zip(words) {
        *column = F::with_bits(word);
    }
    F::store_rows(columns, &mut rows);
    let bytes = &mut bytes[..reach(BYTES)];
    for (lane, row) in rows.iter().enumerate() {
        for (word, bytes) in row.iter().zip(bytes[lane * BYTES..][..moved(BYTES)].chunks_mut(4)) {
            bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]);
        }
    }
}
