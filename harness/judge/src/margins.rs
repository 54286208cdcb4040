//! Every margin, bound and count of the judge, each with its source or the case that needs it.
//!
//! The sizes that are measured on an adapter are in [`Precision`](crate::Precision). A seed is one of
//! the harness's random scenes, and `julia` and `toon` are example shaders. A step is the least
//! difference that a frame can store. "Empirical" marks a margin for a known mechanism, whose size is
//! a guess that no seed below 500 needs.

// Rounding

/// The relative error of a few f32 operations in a row: γ₄, for four roundings to nearest
/// (Higham, *Accuracy and Stability of Numerical Algorithms*, §3.1).
pub const F32_ERROR: f32 = 2.0 * f32::EPSILON;
/// WebGPU lets a value round to either neighbouring step, so two renderers may be this far apart.
pub const ROUNDING_STEPS: u16 = 1;
/// A quotient's error, in `f32::EPSILON` times its value: WGSL's 2.5 ULP (§15.7.4.1) at the top of an
/// octave. GPUs multiply by the reciprocal, so even a whole quotient has it.
pub const DIVISION_ERROR: f32 = 1.25;
/// The same of a square root, which WGSL lets be the reciprocal (2.5 ULP) of `inverseSqrt` (2 ULP).
pub const ROOT_ERROR: f32 = 2.25;
/// Near zero an f16 target is finer than the rounding of terms of about 1. A GPU that reorders a sum
/// of those rounds where the CPU is exact, and no trial does that. Twice [`F32_ERROR`], for two terms.
pub const FLOAT16_FLOOR: f32 = 2.0 * F32_ERROR;
/// The same for a value in a trace, relative to its largest component. It allows for four terms.
pub const TRACE_FLOOR: f32 = 4.0 * F32_ERROR;
/// What a named value or a colour in a trace may be off by besides, so that no divergence is named that
/// a frame could not show: a third of the finest step of 8-bit sRGB.
pub const TRACE_SLACK: f32 = 1e-4;

// Trials

/// How many trials move only the arithmetic of a fragment. It fills one bank.
pub const ARITHMETIC_TRIALS: u32 = 8;
/// The same of a vertex, which gets no further trials. With the nominal run, it fills two banks.
pub const VERTEX_TRIALS: u32 = 15;
/// Errors of arithmetic are drawn evenly from this many times their bound, which gives them about the
/// variance of errors that are all at their bounds.
pub const OVERDRIVE: f32 = 2.0;
/// What the furthest change of those few trials is multiplied by, for the directions that none took.
/// With 1 here, and an [`OVERDRIVE`] of 0.5, `julia` fails on SwiftShader at 192x108.
pub const UNTRIED_DIRECTIONS: f32 = 1.5;
/// Past this many, the channels of different samples share their trials. It bounds the work.
pub const MAX_SAMPLE_SOURCES: usize = 32;
/// The first joint trials put all samples at one of the 8 corners of a colour's range.
pub const CORNER_TRIALS: u32 = 8;
/// Up to here, each channel of each sample is at a random end of its range, and after that inside it.
/// The ends find how far samples can add up, and the insides find peaks.
pub const END_TRIALS: u32 = 40;
/// How many joint trials a thorough replay has. With none, seeds 34 and 420 fail on lavapipe, among many.
pub const JOINT_TRIALS: u32 = 48;
/// How many times as many a pixel gets before it fails a frame. With 1, seeds 54, 113 and 196 fail on
/// SwiftShader. About a thousand trials meet a branch that one GPU in a few hundred would take.
pub const EXHAUSTIVE_ROUNDS: u32 = 22;
/// Once a frame has failed, its other misfits get those trials too if they are at most this share of the
/// pixels that are [measured](MEASURED_PIXELS). It bounds the work, and never changes whether a frame fails.
pub const RETRIED_SHARE: f32 = 0.25;
/// Where trials move the argument of `fract` by more than this, rounding decides all of the result, as in
/// a hash. Some trials then take its ends: without them, one star in 10,000 is a false alarm.
pub const HASHED_FRACT: f32 = 1.0;
/// The same of `floor`, for `%`. Its ends are a whole number beyond the true ones, which is little from here up.
pub const HASHED_FLOOR: f32 = 16.0;
/// Trials find a peak or the brink of a step only nearly. A linear response moves as far up as down,
/// so the difference of the two measures what is not linear, and this share of it is allowed beyond them.
/// With none, `toon` at 1280x720 and seed 170 fail on SwiftShader.
pub const BETWEEN_TRIALS: f32 = 0.125;

// Coverage

/// How far beyond its true ends and sides, in pixels, a line is drawn by any scheme of Vulkan's
/// "Line Segments" or Direct3D 11.3 §3.4.
pub const LINE_REACH: f64 = 1.0;
/// How far from a pixel's centre those schemes take its values: half a pixel's diagonal, rounded up.
pub const LINE_SHIFT: f64 = 0.75;
/// Half the width of a multisampled line, in pixels: Direct3D 11.3 §3.4.4 has it 1.4 wide.
pub const MULTISAMPLED_HALF_WIDTH: f64 = 0.7;
/// A triangle may turn over if snapping changes its area by this share, at first order. Half leaves
/// room for the second order.
pub const TURNING_STRETCH: f64 = 0.5;
/// A multisampled pixel's centre is well outside a triangle if its weights' magnitudes add up to this
/// much over 1, which is where the negative ones outweigh a whole corner.
pub const FAR_OUTSIDE: f64 = 2.0;
/// Mesa covers with snapped corners and interpolates with true ones, so a sliver's values can run past
/// its corners'. They are followed to this many times their range. Empirical.
pub const MAX_EXTRAPOLATION: f64 = 16.0;
/// The least share of its thickness that snapping leaves a triangle. It keeps derivatives finite.
pub const MIN_THICKNESS: f32 = 1e-6;
/// Past this many branches of one sample, they are merged into one that allows all that they do.
/// That bounds the work, and loses only tightness.
pub const MAX_BRANCHES: usize = 32;
/// Past this many ways to combine a pixel's samples, each sample's outcomes count as one range. It is
/// enough for two outcomes in each of four samples.
pub const MAX_COMBINATIONS: usize = 16;
/// A tile is not replayed if primitives that may move by more pixels than this lie more than
/// [`MAX_LOOSE_LAYERS`] deep in it. A sphere a million units from the origin has thousands.
pub const LOOSE_VERTEX: f64 = 1.0;
pub const MAX_LOOSE_LAYERS: u32 = 64;

// Sampling

/// A box of more texels than this on a side is not searched, and may hold any colour. That bounds
/// the work. Only a triangle with almost no area, or a jump in the coordinates, is so uncertain.
pub const MAX_BOX_SIDE: f32 = 16.0;
/// Nor is one past this many texels from the origin. From 2²², an `f32` has no quarter texels.
pub const MAX_BOX_OFFSET: f32 = 4e6;
/// An anisotropic row's length in pixels, and its level relative to the one that the footprint's width
/// asks for. No specification bounds these; they span Vulkan's model, SwiftShader and Mesa 26.
pub const ANISOTROPIC_ROWS: [(f32, f32); 7] =
    [(0.6, -1.0), (0.6, 0.5), (1.0, -1.0), (1.0, 0.0), (1.0, 0.7), (1.8, -1.0), (1.8, 0.7)];
/// A scheme between those tried can lie outside their range: by this share of it, on each side. Empirical.
pub const BETWEEN_SCHEMES: f32 = 0.25;
/// Two lengths of a footprint within this ratio may compare either way, after snapping. Empirical.
pub const LENGTH_TIE: f32 = 1.1;
/// Those schemes are tried again at one in so many joint trials, since they are slow.
pub const SURVEY_STRIDE: usize = 3;
/// A texel on the rim of Mesa 22.3's ellipse still weighs an eighth. It may fall on either side if its
/// squared radius is between these.
pub const ELLIPSE_RIMS: [f32; 2] = [0.96, 1.04];
/// An ellipse whose box has more texels is not followed, and may give any colour. It bounds the work.
pub const MAX_ELLIPSE_TEXELS: f32 = 16_384.0;

// The verdict

/// A change of linear colour that moves no channel by more than a tenth of a step, even where sRGB is
/// steepest. A pixel with no larger source of error is put down to rounding.
pub const NEGLIGIBLE: f32 = 0.1 / (12.92 * 255.0);
/// Once a tile has failed, its other misfits get further trials only if they are this few steps
/// outside their range. That changes a failing frame's count, and never whether it fails.
pub const NEAR_MISS_STEPS: u16 = 4;
/// An interval of up to so many steps is tight: rounding, and one step more on each side. A pixel that is
/// further from the CPU's counts in its regions' sums, and each may be biased by as much again.
pub const NARROW_STEPS: u16 = 4;
/// How many pixels the widths are measured at: enough to place a share or the median within 1%.
pub const MEASURED_PIXELS: usize = 4096;
/// Fewer are measured if their shaders would take more steps than this in all, but not under the least.
pub const MEASURED_STEPS: usize = 10_000 * MEASURED_PIXELS;
pub const MIN_MEASURED_PIXELS: usize = 32;

// Regions

/// A sum of differences with no bias passes this many times the root of their squares with a chance under
/// 2 exp(−t²/2), which is 7 in 10⁶ (Efron 1969). Below that, a region needs no simulation.
pub const DEVIATIONS: f32 = 5.0;
/// The same for pixels that coverage decides, in regions of up to this side. It is lower, so that a
/// missing line of 10 pixels is looked at.
pub const COVERAGE_DEVIATIONS: f32 = 3.0;
pub const SMALL_REGION: u32 = 32;
/// How many GPUs are simulated: two for each way to rasterize, which differ in their shading alone.
pub const SIMULATED_GPUS: usize = 16;
/// So few do not meet the furthest that a GPU may go. In shading, a sum may go this share further from their mean.
pub const BEYOND_SHADING: f32 = 1.0;
/// In coverage, it may lie beyond theirs by this share of their range. With 0.5, multisampled dashes may be missing.
pub const BEYOND_COVERAGE: f32 = 0.25;
/// Either may be off by so many standard deviations of their shading. With normal errors, that is 7.5 in all.
/// A poor hash has longer tails: with 3, loose seeds 30001 and 30934 fail on SwiftShader.
pub const BEYOND_DEVIATIONS: f32 = 4.0;
/// Where pixels move together, a region holds few independent values, and so few GPUs say less of its tails.
/// What its deviation has beyond that of independent pixels counts this many times more. For value noise.
pub const COHERENT_DEVIATIONS: f32 = 4.0;
/// They move together if their sums span this many deviations of independent pixels, which span about 3.
pub const COHERENT_RANGE: f32 = 10.0;
/// A sum may also be off by this many pixels, such as the ends of lines.
pub const STRAY_PIXELS: f32 = 4.0;
/// If a frame's shading differs by this many times the simulated GPUs' sum of squares, it has met an
/// event too rare for them, such as a large star, and they say nothing of it.
pub const RARE_EVENT: f32 = 4.0;
/// An accepted pixel may change by this many times the most that other results change its channel anywhere.
pub const ACCEPTED_REACH: i32 = 2;
/// Two colours that are this many steps apart are plainly different. Empirical.
pub const VISIBLE_STEPS: u16 = 16;
/// Differences are no noise if their mean is this share of their root mean square. It is 1 if all are alike.
pub const ONE_SIDED: f32 = 0.7;
/// Pixels are an area, and no thin edge, if they would fill more than this many rows of a square region.
pub const THIN_ROWS: u32 = 3;
/// An edge has moved past a pixel if its two colours are its neighbours', within one of so many parts of
/// their difference. Without that, `mip-pyramid` at 1280x720 cannot be judged on Mesa.
pub const EDGE_PARTS: i32 = 4;

// Naming a line

/// How many banks of trials look for it. One misses the root of `1.0 - n.y * n.y`, with `n` along y.
pub const BLAME_ROUNDS: u32 = 3;
/// A line magnifies an error if it is the first on the way to the output whose result moves by this much,
/// or by this share if it is over 1. That is a step or two.
pub const MAGNIFIED_ERROR: f32 = 0.01;
/// An error that is magnified over this many operations is chaos, as in a fractal. A hash takes under ten.
/// With 50, loose seeds 59, 64 and 302 fail on SwiftShader.
pub const CHAOTIC_OPERATIONS: u32 = 15;
/// A hash is chaos too where it comes within this many times its trials' spread of a threshold: see the
/// `sparks` case.
pub const THRESHOLD_REACH: f32 = 2.0;
/// Chaos has rare outcomes that no trial meets. A GPU is one more trial, and lies beyond all the others at
/// about this share of chaotic pixels. So many are judged by region alone: see the `chaotic` case.
pub const RARE_OUTCOMES: f32 = 2.0 / (EXHAUSTIVE_ROUNDS * JOINT_TRIALS) as f32;
/// They are scattered: no more than this many lie within so many pixels of one. Without that, a patch of
/// the `sparks` case may be any colour.
pub const RARE_CLUSTER: usize = 8;
pub const RARE_CLUSTER_REACH: u32 = 4;
/// A pixel is such an outcome too if it is outside a wide interval by no more than one of so many parts of
/// that. A real fractal shader has two on SwiftShader.
pub const NEAR_MISS_PARTS: i32 = 4;
/// Of a failing frame's misfits, so many are tried for an argument at the end of its domain.
pub const BLAMED_MISFITS: usize = 64;
