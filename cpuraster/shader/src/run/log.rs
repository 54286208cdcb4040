//! The stores and atomics that a worker has made to storage, until they are committed.

use std::ops::Range;

use super::update::update;
use crate::ir::{Op, Row, Space};

/// A log of this many rows, 128 KiB, takes no more.
const MAX_ROWS: usize = 256;

pub struct Log {
    /// Each with its lanes, and its part of the rows.
    entries: Vec<(Op, u128, Range<usize>)>,
    rows: Vec<Row>,
    /// For each storage, the bytes among which the running workgroups have stores in the log.
    written: Vec<Option<Range<u32>>>,
    /// What the atomic that they are waiting for gave.
    pub results: Option<Row>,
}

impl Log {
    pub fn new(storage_count: usize) -> Self {
        Self {
            entries: Vec::new(),
            rows: Vec::new(),
            written: vec![None; storage_count],
            results: None,
        }
    }

    pub fn is_full(&self) -> bool {
        self.rows.len() >= MAX_ROWS
    }

    /// The arguments are those of [`update`].
    #[inline(always)]
    pub fn push(&mut self, op: Op, mask: u128, rows: impl Iterator<Item = Row>) {
        let start = self.rows.len();
        self.rows.extend(rows);
        self.entries.push((op, mask, start..self.rows.len()));
    }

    pub fn note_store(&mut self, storage: u16, bytes: Range<u32>) {
        let written = self.written[usize::from(storage)].get_or_insert(bytes.clone());
        *written = written.start.min(bytes.start)..written.end.max(bytes.end);
    }

    /// The bytes of a `storage` that are out of date for the running workgroups, and perhaps others.
    pub fn written(&self, storage: u16) -> Option<Range<u32>> {
        self.written[usize::from(storage)].clone()
    }

    /// Workgroups that start now need not see the stores so far.
    pub fn forget_stores(&mut self) {
        self.written.fill(None);
    }

    pub fn commit(&mut self, storage: &mut [&mut [u8]]) {
        for (op, mask, rows) in self.entries.drain(..) {
            let (Op::Write(_, Space::Storage(index))
            | Op::Atomic { space: Space::Storage(index), .. }) = op
            else {
                unreachable!("only storage has a log")
            };
            let rows = &mut self.rows[rows];
            update(op, mask, rows, storage[usize::from(index)]);
            if let Op::Atomic { has_result: true, .. } = op {
                self.results = Some(rows[0]);
            }
        }
        self.rows.clear();
        self.forget_stores();
    }
}
