//! What is added up over a region.

use std::ops::{AddAssign, Index};

use cpuraster::Frame;
use texmath::glam::{IVec4, UVec2, Vec4};

use super::area::Area;
use crate::ErrorSource;
use crate::margins::{
    COVERAGE_DEVIATIONS, DEVIATIONS, NARROW_STEPS, ONE_SIDED, SMALL_REGION, THIN_ROWS,
    VISIBLE_STEPS,
};
use crate::scale::{light, steps};

/// What each sum is of. The last two tell noise from its mean: the contrast within a quad, and whether
/// a pixel is brighter or darker than the CPU's.
pub const FEATURES: [&str; 6] = ["red", "green", "blue", "alpha", "contrast", "sign of change"];
pub const CONTRAST: usize = 4;
pub const SIGN: usize = 5;

/// A number for each of the [`FEATURES`].
#[derive(Clone, Copy, Default)]
pub struct Features([f32; FEATURES.len()]);

impl Features {
    fn color(light: Vec4) -> Self {
        Self([light.x, light.y, light.z, light.w, 0.0, 0.0])
    }

    fn contrast(steps: i32) -> Self {
        Self([0.0, 0.0, 0.0, 0.0, steps as f32 / 255.0, 0.0])
    }

    fn sign(sign: f32) -> Self {
        Self([0.0, 0.0, 0.0, 0.0, 0.0, sign])
    }

    fn abs(self) -> Self {
        Self(self.0.map(f32::abs))
    }

    fn squared(self) -> Self {
        Self(self.0.map(|each| each * each))
    }
}

impl Index<usize> for Features {
    type Output = f32;

    fn index(&self, feature: usize) -> &f32 {
        &self.0[feature]
    }
}

impl AddAssign for Features {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, term)| *sum += term);
    }
}

/// Why a pixel may differ from the CPU's as it does.
#[derive(Clone, Copy, PartialEq)]
pub enum Difference {
    /// It shows the same fragments, in other colours.
    Color(ErrorSource),
    /// It shows other fragments.
    Fork(ErrorSource),
    /// It depends on an indeterminate value that is accepted, and has not been judged alone.
    Accepted { is_noise: bool },
}

impl Difference {
    fn is_line(self) -> bool {
        matches!(self, Self::Color(ErrorSource::Line) | Self::Fork(ErrorSource::Line))
    }

    fn is_coverage(self) -> bool {
        self.is_line() || self == Self::Fork(ErrorSource::Edge)
    }

    pub fn is_accepted(self) -> bool {
        matches!(self, Self::Accepted { .. })
    }

    pub fn frees_areas(self) -> bool {
        matches!(self, Self::Color(source) | Self::Fork(source) if source.frees_areas())
    }

    /// Whether the fragment stage decides it.
    pub fn is_shading(self) -> bool {
        !self.is_coverage() && !self.frees_areas()
    }

    /// Whether more than its mean is the same on all GPUs. Filters and lines differ in how sharp they are.
    fn is_noise(self) -> bool {
        use ErrorSource::{Edge, Math};
        matches!(
            self,
            Self::Color(Math | Edge) | Self::Fork(Math) | Self::Accepted { is_noise: true }
        )
    }
}

/// A 2×2 quad, or as much of one as is in the frame, on the CPU and in another frame.
pub struct Quad {
    pixels: [UVec2; 4],
    cpu: [IVec4; 4],
    other: [IVec4; 4],
}

impl Quad {
    pub fn new(reference: &Frame, area: Area, codes: impl Fn(UVec2) -> [u16; 4]) -> Self {
        let pixels = area.corners();
        let cpu = pixels.map(|pixel| steps(reference.format(), reference.codes(pixel)));
        Self { pixels, cpu, other: pixels.map(|pixel| steps(reference.format(), codes(pixel))) }
    }

    fn distance(&self, place: usize) -> i32 {
        (self.other[place] - self.cpu[place]).abs().max_element()
    }

    /// The places of the pixels that are further apart than a narrow interval allows.
    fn differing(&self) -> impl Iterator<Item = usize> {
        let is_new = |place: usize| !self.pixels[..place].contains(&self.pixels[place]);
        (0..4).filter(move |&place| self.distance(place) > NARROW_STEPS.into() && is_new(place))
    }

    fn color_change(&self, place: usize) -> Features {
        Features::color(light(self.other[place]) - light(self.cpu[place]))
    }

    fn sign_of_change(&self, place: usize) -> Features {
        Features::sign((self.other[place] - self.cpu[place]).element_sum().signum() as f32)
    }

    fn contrast_change(&self) -> Features {
        Features::contrast(contrast(self.other) - contrast(self.cpu))
    }

    /// The CPU's own features.
    pub fn totals(&self) -> Features {
        let mut totals = Features::contrast(4 * contrast(self.cpu));
        self.cpu.iter().for_each(|&steps| totals += Features::color(light(steps)));
        totals
    }
}

fn contrast(quad: [IVec4; 4]) -> i32 {
    let [least, most] = [IVec4::min, IVec4::max].map(|end| quad.into_iter().fold(quad[0], end));
    (most - least).max_element()
}

/// The sums of how some frame differs from the CPU's.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub change: Features,
    pub square: Features,
}

impl Sums {
    /// Over an `area` whose pixels have these `codes`. It has no causes, so all count as noise, which can
    /// only widen what is permitted.
    pub fn over(reference: &Frame, area: Area, codes: impl Fn(UVec2) -> [u16; 4]) -> Self {
        let mut sums = Self::default();
        for quad in area.parts(2).map(|quad| Quad::new(reference, quad, &codes)) {
            for place in quad.differing() {
                sums += Self::of(quad.color_change(place));
                sums += Self::of(quad.sign_of_change(place));
            }
            if quad.differing().next().is_some() {
                sums += Self::of(quad.contrast_change());
            }
        }
        sums
    }

    fn of(change: Features) -> Self {
        Self { change, square: change.squared() }
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.change += other.change;
        self.square += other.square;
    }
}

/// How the judged frame differs from the CPU's in a region.
#[derive(Clone, Copy, Default)]
pub struct Observed {
    /// At the pixels that coverage decides, and at the others.
    pub coverage: Sums,
    pub shading: Sums,
    /// The change that a bias of [`NARROW_STEPS`] at each of them would make, and that of triangles' edges
    /// which have only moved.
    pub slack: Features,
    /// How many differ.
    pub count: u32,
    /// How many of those are [accepted](Difference::Accepted).
    pub accepted: u32,
    /// How many quads count for the contrast.
    quads: u32,
    /// How many differ visibly and are on no thin edge.
    thick: u32,
    /// How many differ visibly for a reason that [frees areas](ErrorSource::frees_areas).
    free: u32,
}

impl Observed {
    /// Takes in a `quad`, whose pixels differ for the reasons that `why` gives. Others are left out.
    pub fn add_quad(
        &mut self,
        quad: &Quad,
        why: impl Fn(UVec2) -> Option<Difference>,
        is_moved_edge: impl Fn(UVec2) -> bool,
    ) {
        let is_visible = |place| quad.distance(place) > VISIBLE_STEPS.into();
        let (mut has_contrast, half_bias) = (false, i32::from(NARROW_STEPS / 2));
        for (place, why) in quad.differing().filter_map(|at| Some((at, why(quad.pixels[at])?))) {
            self.count += 1;
            if why.frees_areas() {
                // No simulated GPU bounds its sum: they move two fighting surfaces alike.
                self.free += u32::from(is_visible(place));
                continue;
            }
            let sums = if why.is_coverage() { &mut self.coverage } else { &mut self.shading };
            *sums += Sums::of(quad.color_change(place));
            let middle = (quad.cpu[place] + quad.other[place]) / 2;
            self.slack += Features::color(light(middle + half_bias) - light(middle - half_bias));
            let has_moved = is_moved_edge(quad.pixels[place]);
            if has_moved && why == Difference::Fork(ErrorSource::Edge) {
                // Vertices snap one by one, so each edge of a fan may go its own way. Simulated ones go together.
                self.slack += quad.color_change(place).abs();
            }
            let is_solid = !why.is_line() && (0..4).all(is_visible);
            // The schemes of anisotropic filtering hold a pixel to what its own texels can give.
            let is_unheld = (is_solid || !why.is_coverage())
                && why != Difference::Color(ErrorSource::Anisotropy);
            self.accepted += u32::from(why.is_accepted());
            self.thick += u32::from(is_visible(place) && is_unheld && !has_moved);
            if why.is_noise() {
                self.shading += Sums::of(quad.sign_of_change(place));
                self.slack += Features::sign(f32::from(NARROW_STEPS) / quad.distance(place) as f32);
                has_contrast = true;
            }
        }
        if has_contrast {
            self.quads += 1;
            self.shading += Sums::of(quad.contrast_change());
            self.slack += Features::contrast(NARROW_STEPS.into());
        }
    }

    pub fn change(&self, feature: usize) -> f32 {
        self.coverage.change[feature] + self.shading.change[feature]
    }

    /// How many times what chance would give a `feature` has changed by, in a region of this `side`.
    pub fn bias(&self, feature: usize, side: u32) -> f32 {
        let coverage = if side <= SMALL_REGION { COVERAGE_DEVIATIONS } else { DEVIATIONS };
        let chance = coverage.powi(2) * self.coverage.square[feature]
            + DEVIATIONS.powi(2) * self.shading.square[feature];
        (self.change(feature).abs() - self.slack[feature]).max(0.0)
            / chance.sqrt().max(f32::MIN_POSITIVE)
    }

    /// Whether a `feature` has changed visibly over an area, in a region of this `side`.
    pub fn is_visible(&self, feature: usize, side: u32) -> bool {
        let visible = self.slack[feature] * f32::from(VISIBLE_STEPS / NARROW_STEPS);
        self.thick > THIN_ROWS * side && self.change(feature).abs() > visible
    }

    /// Whether its pixels have nearly all moved a `feature` the same way, so that it is no noise.
    pub fn is_one_sided(&self, feature: usize) -> bool {
        self.change(feature).abs() > ONE_SIDED * self.typical(feature) * self.terms(feature)
    }

    /// The root mean square of a `feature`'s terms.
    pub fn typical(&self, feature: usize) -> f32 {
        ((self.coverage.square[feature] + self.shading.square[feature]) / self.terms(feature))
            .sqrt()
    }

    fn terms(&self, feature: usize) -> f32 {
        (if feature == CONTRAST { self.quads } else { self.count }) as f32
    }

    /// Whether an area that no sum has a hold on differs visibly, in a region of this `side`.
    pub fn has_free_area(&self, side: u32) -> bool {
        self.free > THIN_ROWS * side
    }
}

impl AddAssign for Observed {
    fn add_assign(&mut self, other: Self) {
        self.coverage += other.coverage;
        self.shading += other.shading;
        self.slack += other.slack;
        self.count += other.count;
        self.accepted += other.accepted;
        self.quads += other.quads;
        self.thick += other.thick;
        self.free += other.free;
    }
}
