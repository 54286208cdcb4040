//! The bytes of a buffer, a query set or a texture.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

use super::heap::{Heap, OutOfMemory, Reservation};

/// A cache line, and the widest vector.
pub const ALIGNMENT: usize = 64;
/// Shaders address memory with 32 bits.
const MAX_BYTES: u64 = u32::MAX as u64;

/// Bytes that start as zeros. Pages that are never written take no memory.
///
/// wgpu never lets memory be written while it is in any other use, so nothing waits for the lock.
/// It only proves that to the compiler.
pub struct Memory {
    bytes: RwLock<Aligned>,
    size: usize,
    _reservation: Reservation,
}

/// Aligned by hand, since the allocator would write its zeros if it were asked to.
pub struct Aligned {
    padded: Vec<u8>,
    used: Range<usize>,
}

/// Some bytes of a [`Memory`].
#[derive(Clone, Debug)]
pub struct Span {
    pub memory: Arc<Memory>,
    pub bytes: Range<usize>,
}

/// The bytes of a [`Span`], while they are read.
pub struct Reading<'a> {
    all: RwLockReadGuard<'a, Aligned>,
    bytes: Range<usize>,
}

impl Memory {
    pub fn new(heap: &Arc<Heap>, size: u64) -> Result<Arc<Self>, OutOfMemory> {
        let _reservation = heap.reserve(size)?;
        let size = usize::try_from(size).ok().filter(|_| size <= MAX_BYTES).ok_or(OutOfMemory)?;
        let padded = bytemuck::try_zeroed_vec::<u8>(size.saturating_add(ALIGNMENT));
        let padded = padded.map_err(|()| OutOfMemory)?;
        let start = padded.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        Ok(Arc::new(Self {
            bytes: Aligned { padded, used: start..start + size }.into(),
            size,
            _reservation,
        }))
    }

    pub fn size(&self) -> u64 {
        self.size as u64
    }

    /// Those of these `bytes` that it has.
    pub fn span(self: &Arc<Self>, bytes: Range<u64>) -> Span {
        let [start, end] = [bytes.start, bytes.end].map(|at| at.min(self.size()) as usize);
        Span { memory: self.clone(), bytes: start..end }
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Aligned> {
        uncontended(self.bytes.try_read())
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, Aligned> {
        uncontended(self.bytes.try_write())
    }
}

fn uncontended<Guard>(attempt: TryLockResult<Guard>) -> Guard {
    match attempt {
        Ok(guard) => guard,
        Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
        Err(TryLockError::WouldBlock) => panic!("memory is written while it is in another use"),
    }
}

impl Span {
    pub fn read(&self) -> Reading<'_> {
        Reading { all: self.memory.read(), bytes: self.bytes.clone() }
    }

    pub fn write<T>(&self, change: impl FnOnce(&mut [u8]) -> T) -> T {
        change(&mut self.memory.write()[self.bytes.clone()])
    }

    /// As many bytes, from `offset` further on.
    pub fn moved(&self, offset: usize) -> Self {
        let bytes = self.bytes.start + offset..self.bytes.end + offset;
        Self { memory: self.memory.clone(), bytes }
    }

    /// An order in which the spans of one memory are together, by their first byte.
    pub fn address(&self) -> (*const Memory, usize) {
        (Arc::as_ptr(&self.memory), self.bytes.start)
    }

    pub fn shares_memory(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.memory, &other.memory)
    }
}

impl Deref for Aligned {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.padded[self.used.clone()]
    }
}

impl DerefMut for Aligned {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.padded[self.used.clone()]
    }
}

impl Deref for Reading<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.all[self.bytes.clone()]
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Memory({} bytes)", self.size)
    }
}
