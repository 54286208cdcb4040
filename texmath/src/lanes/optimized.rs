//! Finding at run time whether a crate is optimised. No `cfg` tells that of another crate.

use core::hint::black_box;

const BYTES: usize = 4096;

/// Whether the crate that instantiates this for `T` keeps needless values off the stack, as any
/// `opt-level` but 0 does.
#[inline(never)]
pub fn is_optimized<T: ?Sized>() -> bool {
    stack_address().abs_diff(stack_address_past_an_array::<T>()) < BYTES
}

#[inline(never)]
fn stack_address_past_an_array<T: ?Sized>() -> usize {
    let array = [0_u8; BYTES];
    black_box((core::any::type_name::<T>(), array.as_slice()[0]));
    black_box(stack_address())
}

#[inline(never)]
fn stack_address() -> usize {
    let local = 0_u8;
    core::ptr::from_ref(black_box(&local)).addr()
}
