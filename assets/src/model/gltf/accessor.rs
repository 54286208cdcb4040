//! Reading numbers from buffers: interleaved, sparse and quantised.

use std::sync::atomic::{AtomicU64, Ordering};

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::View;
use gltf::json::{self, Index, Root};

use super::buffers::Bytes;
use super::lookup::{get, inside, known, span};
use super::supplement::Supplement;
use crate::error::{LoadError, require};

/// The indices of as many triangles as a frame may have.
const MAX_COUNT: u64 = 300_000_000;
/// The most numbers in one model's keyframes, morph targets and joint weights.
const MAX_MOTION: u64 = 500_000_000;

const UNSCALED: (f32, f32) = (1.0, f32::MIN);

/// A file's JSON, with its buffers.
pub struct Data<'a> {
    pub root: &'a Root,
    pub supplement: &'a Supplement,
    /// How many bytes the buffers hold.
    pub stored: u64,
    views: &'a [Result<Bytes<'a>, LoadError>],
    /// A broken one is an error only if it is used.
    accessors: Vec<Result<Accessor<'a>, LoadError>>,
    motion: AtomicU64,
}

/// An accessor whose elements all lie within its buffers.
pub struct Accessor<'a> {
    index: usize,
    pub count: usize,
    pub shape: Type,
    kind: ComponentType,
    /// What a component is divided by, and the least result.
    range: (f32, f32),
    /// The bytes and the stride. Without them, elements are zero.
    dense: Option<(&'a [u8], usize)>,
    /// The elements that are replaced, in order, and the bytes that replace them.
    sparse: (Vec<u32>, &'a [u8]),
}

impl<'a> Data<'a> {
    pub fn new(
        root: &'a Root,
        supplement: &'a Supplement,
        views: &'a [Result<Bytes<'a>, LoadError>],
        stored: u64,
    ) -> Self {
        let data = Self {
            root,
            supplement,
            stored,
            views,
            accessors: Vec::new(),
            motion: AtomicU64::new(0),
        };
        let accessors = root.accessors.iter().enumerate().map(|(at, json)| data.open(at, json));
        Self { accessors: accessors.collect(), ..data }
    }

    /// The accessor that `key` refers to, which must have one of these `shapes`.
    pub fn accessor(
        &self,
        index: Index<json::Accessor>,
        key: &str,
        shapes: &[Type],
    ) -> Result<&Accessor<'a>, LoadError> {
        get(&self.root.accessors, index, key)?;
        let accessor = self.accessors[index.value()].as_ref().map_err(|problem| {
            LoadError::new(key, problem.clone().inside(&["accessors", &index.to_string()]))
        })?;
        let (wanted, found) = (shapes[0], accessor.shape);
        let rule = format_args!("an accessor of {wanted:?}, but accessor {index} is of {found:?}");
        require(shapes.contains(&found), key, rule).map(|()| accessor)
    }

    /// Counts `numbers` toward the limit on motion, before they are read.
    pub fn spend(&self, numbers: usize, key: &str) -> Result<(), LoadError> {
        let spent = self.motion.fetch_add(numbers as u64, Ordering::Relaxed) + numbers as u64;
        let rule = format_args!("within {MAX_MOTION} numbers of keys, targets and joints in all");
        require(spent <= MAX_MOTION, key, rule)
    }

    /// The bytes of the view that `key` refers to.
    pub fn view(&self, index: Index<View>, key: &str) -> Result<&'a [u8], LoadError> {
        get(&self.root.buffer_views, index, key)?;
        self.views[index.value()].as_deref().map_err(|problem| {
            LoadError::new(key, inside("bufferViews", index.value())(problem.clone()))
        })
    }

    fn open(&self, index: usize, json: &json::Accessor) -> Result<Accessor<'a>, LoadError> {
        let (kind, shape) =
            (known(json.component_type, "componentType")?.0, known(json.type_, "type")?);
        let (count, size) = (json.count.0, kind.size() * shape.multiplicity());
        require(count <= MAX_COUNT, "count", format_args!("at most {MAX_COUNT}, not {count}"))?;
        let dense = json.buffer_view.map(|view| {
            let bytes = self.view(view, "bufferView")?;
            let stride = self.root.buffer_views[view.value()].byte_stride;
            let stride = stride.map(|stride| stride.0).filter(|&stride| stride > 0).unwrap_or(size);
            let rule = format_args!("one whose byteStride is from {size} to 252, not {stride}");
            require((size..=252).contains(&stride), "bufferView", rule)?;
            let length = count.checked_sub(1).map_or(0, |last| last * stride as u64 + size as u64);
            Ok((span(bytes, json.byte_offset.unwrap_or_default().0, length, "its view")?, stride))
        });
        let sparse = json.sparse.as_ref().map(|sparse| self.sparse(sparse, count, size));
        Ok(Accessor {
            index,
            count: count as usize,
            shape,
            kind,
            range: if json.normalized { normalized_range(kind) } else { UNSCALED },
            dense: dense.transpose()?,
            sparse: sparse.transpose().map_err(|p| p.inside(&["sparse"]))?.unwrap_or_default(),
        })
    }

    fn sparse(
        &self,
        sparse: &Sparse,
        count: u64,
        size: usize,
    ) -> Result<(Vec<u32>, &'a [u8]), LoadError> {
        let Sparse { indices, values, .. } = sparse;
        require(sparse.count.0 <= count, "count", format_args!("at most the accessor's {count}"))?;
        self.spend(sparse.count.0 as usize, "count")?;
        let kind = known(indices.component_type, "indices.componentType")?.0;
        let part = |view, offset, size: usize, key| {
            span(self.view(view, key)?, offset, sparse.count.0 * size as u64, "its view")
        };
        let places =
            part(indices.buffer_view, indices.byte_offset.0, kind.size(), "indices.bufferView")?;
        let places: Vec<_> =
            places.chunks(kind.size()).map(|bytes| number(kind, bytes) as u32).collect();
        let fits =
            places.is_sorted_by(|a, b| a < b) && places.iter().all(|&at| u64::from(at) < count);
        require(
            fits,
            "indices",
            format_args!("rising, and below the accessor's count of {count}"),
        )?;
        Ok((places, part(values.buffer_view, values.byte_offset.0, size, "values.bufferView")?))
    }
}

fn normalized_range(kind: ComponentType) -> (f32, f32) {
    match kind {
        ComponentType::I8 => (127.0, -1.0),
        ComponentType::U8 => (255.0, 0.0),
        ComponentType::I16 => (32767.0, -1.0),
        ComponentType::U16 => (65535.0, 0.0),
        ComponentType::U32 | ComponentType::F32 => UNSCALED,
    }
}

/// The component that `bytes` start with. An f64 holds each kind exactly.
#[inline]
fn number(kind: ComponentType, bytes: &[u8]) -> f64 {
    fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
        *bytes.first_chunk().expect("the range was checked")
    }
    match kind {
        ComponentType::I8 => i8::from_le_bytes(first(bytes)).into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes(first(bytes)).into(),
        ComponentType::U16 => u16::from_le_bytes(first(bytes)).into(),
        ComponentType::U32 => u32::from_le_bytes(first(bytes)).into(),
        ComponentType::F32 => f32::from_le_bytes(first(bytes)).into(),
    }
}

impl Accessor<'_> {
    /// This accessor over components that were decompressed. Only integers are ever normalized.
    pub fn over<'b>(&self, components: &'b [f32], were_integers: bool) -> Accessor<'b> {
        let width = self.shape.multiplicity();
        Accessor {
            index: self.index,
            count: components.len() / width,
            shape: self.shape,
            kind: ComponentType::F32,
            range: if were_integers { self.range } else { UNSCALED },
            dense: Some((bytemuck::cast_slice(components), 4 * width)),
            sparse: Default::default(),
        }
    }

    /// The bytes from the start of an element on, unless it is zero.
    #[inline]
    fn element(&self, index: u32) -> Option<&[u8]> {
        let (places, values) = &self.sparse;
        match places.binary_search(&index) {
            Ok(place) => Some(&values[place * self.kind.size() * self.shape.multiplicity()..]),
            Err(_) => self.dense.map(|(bytes, stride)| &bytes[index as usize * stride..]),
        }
    }

    /// An element that is below its count, which may not be finite. A component that it lacks is 1.
    #[inline]
    pub fn get<const N: usize>(&self, element: u32) -> [f32; N] {
        let (bytes, size, (divisor, least)) = (self.element(element), self.kind.size(), self.range);
        let mut values = [1.0; N];
        for (index, value) in values.iter_mut().enumerate().take(self.shape.multiplicity()) {
            let raw = bytes.map_or(0.0, |bytes| number(self.kind, &bytes[index * size..]) as f32);
            *value = if raw.is_finite() { (raw / divisor).max(least) } else { raw };
        }
        values
    }

    /// Converts each of these `elements`, which must be finite, with `make`.
    pub fn gather<const N: usize, T>(
        &self,
        elements: impl ExactSizeIterator<Item = u32>,
        key: &str,
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, LoadError> {
        let mut gathered = Vec::with_capacity(elements.len());
        for element in elements {
            let values = self.get(element);
            if let Some(value) = values.iter().find(|value| !value.is_finite()) {
                let message = format!("element {element} of accessor {} is {value}", self.index);
                return Err(LoadError::new(key, message + ", which is not a finite number"));
            }
            gathered.push(make(values));
        }
        Ok(gathered)
    }

    /// Its elements, as indices of `vertices`.
    pub fn indices(&self, vertices: usize, key: &str) -> Result<Vec<u32>, LoadError> {
        use ComponentType::{U8, U16, U32};
        let rule =
            format_args!("unsigned integers, but accessor {} has {:?}", self.index, self.kind);
        require(matches!(self.kind, U8 | U16 | U32), key, rule)?;
        let read = |at| self.element(at).map_or(0, |bytes| number(self.kind, bytes) as u32);
        let indices: Vec<_> = (0..self.count as u32).map(read).collect();
        match indices.iter().position(|&index| index as usize >= vertices) {
            None => Ok(indices),
            Some(at) => Err(LoadError::new(
                key,
                format_args!(
                    "index {} (element {at} of accessor {}) is out of range: there are {vertices} vertices",
                    indices[at], self.index
                ),
            )),
        }
    }
}
