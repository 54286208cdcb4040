//! Runs a lane formula over whole slices, on the best instruction set that the machine has.

use bytemuck::Pod;
use glam::{Quat, Vec2, Vec3, Vec4};

use crate::lanes::{Kernel, Lanes, SimdLevel, WIDTH};

/// An item of a slice form: `N` floats with nothing between them, such as [`Vec3`] or `[f32; 3]`.
///
/// You may implement it for a [`Pod`] type of your own. A wrong size is a compile error.
pub trait Packed<const N: usize>: Pod {}

impl Packed<1> for f32 {}
impl Packed<2> for [f32; 2] {}
impl Packed<3> for [f32; 3] {}
impl Packed<4> for [f32; 4] {}
impl Packed<2> for Vec2 {}
impl Packed<3> for Vec3 {}
impl Packed<4> for Vec4 {}
impl Packed<4> for Quat {}

/// The slices given to a slice form differ in length. Nothing was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an input slice has {input} items, but the output slice has {output}")]
pub struct LengthMismatch {
    /// The length of the first input that does not match.
    pub input: usize,
    /// The length of the output.
    pub output: usize,
}

/// `items` as the rows that a [`Formula`] reads, if there is one for each item of `output`.
pub(crate) fn rows<'a, const N: usize, T>(
    items: &'a [impl Packed<N>],
    output: &[T],
) -> Result<&'a [[f32; N]], LengthMismatch> {
    if items.len() != output.len() {
        return Err(LengthMismatch { input: items.len(), output: output.len() });
    }
    Ok(as_rows(items))
}

/// `items` as plain arrays.
pub(crate) fn as_rows<T: Packed<N>, const N: usize>(items: &[T]) -> &[[f32; N]] {
    const { assert_packed::<T, N>() };
    bytemuck::cast_slice(items).as_chunks().0
}

/// `items` as the rows that [`fill`] writes.
pub(crate) fn rows_mut<T: Packed<N>, const N: usize>(items: &mut [T]) -> &mut [[f32; N]] {
    const { assert_packed::<T, N>() };
    bytemuck::cast_slice_mut(items).as_chunks_mut().0
}

const fn assert_packed<T, const N: usize>() {
    assert!(size_of::<T>() == 4 * N && align_of::<T>() >= 4, "a `Packed<N>` is N aligned floats");
}

/// A formula with `N` floats in each result, which holds its own input slices.
pub(crate) trait Formula<const N: usize> {
    /// The results for one block of items. Mark it `#[inline(always)]`.
    fn at<F: Lanes>(&self, block: Block) -> [F; N];
}

/// [`WIDTH`] consecutive items of every slice.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    start: usize,
}

impl Block {
    /// This block's items, with a column for each component. Lanes past the end hold zeros.
    #[inline(always)]
    pub fn load<F: Lanes, const N: usize>(self, rows: &[[f32; N]]) -> [F; N] {
        let rest = &rows[self.start..];
        let padded;
        F::load_rows(if rest.len() >= WIDTH {
            rest
        } else {
            padded = pad(rest);
            &padded
        })
    }
}

#[inline(always)]
fn pad<const N: usize>(rows: &[[f32; N]]) -> [[f32; N]; WIDTH] {
    let mut padded = [[0.0; N]; WIDTH];
    padded[..rows.len()].copy_from_slice(rows);
    padded
}

/// Writes `formula`'s result for each item. Call it from a function that is not generic, so that
/// the formula is compiled once, in this crate.
#[inline(always)]
pub(crate) fn fill<const N: usize>(output: &mut [[f32; N]], formula: impl Formula<N>) {
    SimdLevel::best().run(Fill { output, formula });
}

/// Defines each `$function` as [`fill`] for one formula, for a generic public function to call.
macro_rules! compile_here {
    ($($function:ident: $Formula:ident, $count:literal);*) => {$(
        #[inline(never)]
        fn $function(output: &mut [[f32; $count]], formula: $Formula<'_>) {
            $crate::slices::fill(output, formula);
        }
    )*};
}
pub(crate) use compile_here;

struct Fill<'a, T, const N: usize> {
    output: &'a mut [[f32; N]],
    formula: T,
}

impl<T: Formula<N>, const N: usize> Kernel for Fill<'_, T, N> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        // One call site serves the tail too, which halves the code and the time to compile it.
        for (index, rows) in self.output.chunks_mut(WIDTH).enumerate() {
            let columns = self.formula.at::<F>(Block { start: index * WIDTH });
            if rows.len() == WIDTH {
                F::store_rows(columns, rows);
            } else {
                let mut padded = [[0.0; N]; WIDTH];
                F::store_rows(columns, &mut padded);
                rows.copy_from_slice(&padded[..rows.len()]);
            }
        }
    }
}
