//! Running the workgroups of a dispatch.
//!
//! They go in batches. A batch is as many workgroups as fill a bank, or one that takes several banks.
//! Its lanes run in step, so a barrier only has to wait for the other banks.

use std::ops::Range;

use texmath::lanes::{MAX_LANES, SimdLevel};
use texmath_wgsl::Error;

use super::access::Shared;
use super::log::Log;
use super::{Machine, Stage, StageError};
use crate::ir::{Banks, Input, LANES, Op, Space};

/// A batch has fewer workgroups where their memory would be more than this.
const BATCH_MEMORY: usize = 256 << 10;

/// A compute stage, and the workgroups that are to run it.
pub struct Dispatch<'a> {
    stage: Stage<'a>,
    workgroups: [u32; 3],
    /// In a workgroup.
    invocations: usize,
    /// How many workgroups a batch has, but for the last.
    batch_size: usize,
    /// For each axis, the local id of each lane of a batch.
    local_ids: [Vec<u32>; 3],
}

impl<'a> Dispatch<'a> {
    pub(crate) fn new(stage: Stage<'a>, size: [u32; 3], workgroups: [u32; 3]) -> Self {
        let invocations = size.iter().product::<u32>() as usize;
        let fitting = BATCH_MEMORY / stage.code.workgroup_bytes.max(1);
        let batch_size = (LANES / invocations).min(fitting).max(1);
        let lanes = 0..invocations.next_multiple_of(LANES) as u64;
        let local_ids =
            [0, 1, 2].map(|axis| lanes.clone().map(|lane| coordinate(lane, size, axis)).collect());
        Self { stage, workgroups, invocations, batch_size, local_ids }
    }

    pub fn batch_count(&self) -> u64 {
        self.workgroup_count().div_ceil(self.batch_size as u64)
    }

    /// About how much memory a worker takes.
    pub fn worker_bytes(&self) -> usize {
        let code = &self.stage.code;
        4 * code.words * self.bank_count() + code.workgroup_bytes * self.batch_size
    }

    /// Whether a workgroup can learn what others do, through the result of an atomic.
    pub fn communicates(&self) -> bool {
        let asks = |op| matches!(op, Op::Atomic { has_result: true, space: Space::Storage(_), .. });
        self.stage.code.has(asks)
    }

    fn workgroup_count(&self) -> u64 {
        self.workgroups.into_iter().map(u64::from).product()
    }

    fn bank_count(&self) -> usize {
        self.invocations.div_ceil(LANES)
    }
}

/// On one `axis`, where the cell at some `index` of a grid is. Past the last, it starts again.
fn coordinate(index: u64, size: [u32; 3], axis: usize) -> u32 {
    let stride: u64 = size[..axis].iter().copied().map(u64::from).product();
    (index / stride % u64::from(size[axis])) as u32
}

/// Runs some batches of a dispatch, one after another. It changes storage only when it commits.
pub struct Worker<'a> {
    dispatch: &'a Dispatch<'a>,
    machine: Machine<'a>,
    /// Those that it has yet to start.
    batches: Range<u64>,
    /// How many lanes of each bank the running batch takes.
    lanes: usize,
    workgroup_memory: Vec<u8>,
    log: Log,
}

impl<'a> Worker<'a> {
    /// `storage_count` is how many buffers and textures the stage can write.
    pub fn new(dispatch: &'a Dispatch<'a>, storage_count: usize) -> Self {
        Self {
            dispatch,
            machine: Machine::new(&dispatch.stage, dispatch.bank_count()),
            batches: 0..0,
            lanes: 0,
            workgroup_memory: vec![0; dispatch.stage.code.workgroup_bytes * dispatch.batch_size],
            log: Log::new(storage_count),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.batches.is_empty() && !self.machine.is_waiting()
    }

    /// Gives an idle worker more to do.
    pub fn assign(&mut self, batches: Range<u64>) {
        self.batches = batches;
    }

    /// How many steps the batch that is waiting has taken, or 0 if none is.
    pub fn steps(&self) -> usize {
        if self.machine.is_waiting() { self.machine.steps } else { 0 }
    }

    /// Runs until it is idle, or has to [commit](Self::commit) to go on.
    pub fn advance(&mut self, simd: SimdLevel, storage: &[&mut [u8]]) -> Result<(), Error> {
        while !self.is_idle() {
            if !self.machine.is_waiting() {
                self.start_batch();
            }
            let shared = Shared::Dispatch {
                workgroup: &mut self.workgroup_memory,
                storage,
                log: &mut self.log,
            };
            self.machine
                .advance(simd, self.lanes, None, Some(shared))
                .map_err(StageError::into_inner)?;
            if self.machine.is_waiting() {
                break;
            }
        }
        Ok(())
    }

    /// Carries out its stores and atomics so far.
    pub fn commit(&mut self, storage: &mut [&mut [u8]]) {
        self.log.commit(storage);
    }

    fn start_batch(&mut self) {
        let dispatch @ &Dispatch { invocations, batch_size, .. } = self.dispatch;
        let (code, first) = (&*dispatch.stage.code, self.batches.start * batch_size as u64);
        self.batches.start += 1;
        let live =
            (dispatch.workgroup_count() - first).min(batch_size as u64) as usize * invocations;
        self.lanes = live.next_multiple_of(MAX_LANES).min(LANES);
        self.workgroup_memory.fill(0);
        self.log.forget_stores();

        let mut banks = self.machine.banks();
        for bank in 0..dispatch.bank_count() {
            let (mut registers, _) = banks.vector(bank * Banks::VECTORS);
            for &(input, register) in &code.inputs {
                let row = registers.row_mut(register);
                let mut by_workgroup = |value: &dyn Fn(usize) -> u32| {
                    let lanes = row.chunks_mut(invocations).enumerate();
                    lanes.for_each(|(index, lanes)| lanes.fill(value(index)));
                };
                match input {
                    Input::WorkgroupId(axis) => by_workgroup(&|index| {
                        coordinate(first + index as u64, dispatch.workgroups, axis)
                    }),
                    Input::WorkgroupMemory => {
                        by_workgroup(&|index| (index * code.workgroup_bytes) as u32)
                    }
                    Input::LocalId(axis) => {
                        row.copy_from_slice(&dispatch.local_ids[axis][bank * LANES..][..LANES]);
                    }
                    _ => {
                        let (own, spare) = row.split_at_mut(LANES.min(live - bank * LANES));
                        own.fill(u32::MAX);
                        spare.fill(0);
                    }
                }
            }
        }
    }
}
