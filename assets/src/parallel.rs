//! Parallel loops over large pieces of work. They share one copy of rayon's machinery, which would
//! otherwise be compiled for each closure.

use std::sync::Mutex;

use rayon::prelude::*;

/// What `work` gives for each of `items`, in their order.
pub fn map<A: Send, B: Send>(
    items: impl IntoIterator<Item = A>,
    work: impl Fn(A) -> B + Sync,
) -> Vec<B> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each_index(slots.len(), &|index| {
        let mut slot = slots[index].lock().expect("each slot is locked once");
        slot.1 = slot.0.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// Calls `work` with each row of `values` and its index.
pub fn for_each_row<T: Send>(
    values: &mut [T],
    row_length: usize,
    work: &(dyn Fn(&mut [T], u32) + Sync),
) {
    values.par_chunks_mut(row_length).enumerate().for_each(|(index, row)| work(row, index as u32));
}

fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    // The items differ widely in cost, so each is a task of its own.
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}
