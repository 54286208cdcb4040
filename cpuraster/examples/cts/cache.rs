//! Reading a file of the WebGPU CTS's case cache, as its `case_cache.ts` writes it.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    F32,
    F16,
    U32,
    I32,
    Bool,
    /// Only constant expressions have these, and they never reach the executor.
    Abstract,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Type {
    pub scalar: Scalar,
    /// None for a scalar, a vector's length, or a matrix's columns and rows.
    pub shape: Vec<usize>,
}

pub struct Value {
    pub ty: Type,
    /// The bits of each component.
    pub words: Vec<u32>,
}

/// The least and the greatest value of each component, or none if it may be anything.
#[derive(Debug)]
pub struct Intervals {
    pub ty: Type,
    pub bounds: Vec<Option<[f64; 2]>>,
}

pub struct Case {
    pub inputs: Vec<Value>,
    /// The result must be within one of these. With none, it may be anything.
    pub accepted: Vec<Intervals>,
}

impl Scalar {
    pub fn number(self, word: u32) -> f64 {
        match self {
            Self::F32 => f32::from_bits(word).into(),
            Self::F16 => f16::from_bits(word as u16).into(),
            Self::I32 => (word as i32).into(),
            _ => word.into(),
        }
    }
}

impl Value {
    pub fn numbers(&self) -> Vec<f64> {
        self.words.iter().map(|&word| self.ty.scalar.number(word)).collect()
    }
}

/// Each list of cases with its name, unless the `bytes` are no such file.
pub fn read(bytes: &[u8]) -> Option<Vec<(String, Vec<Case>)>> {
    let mut stream = Stream { bytes, offset: 0 };
    stream.list(|stream| Some((stream.text()?, stream.list(Stream::case)?)))
}

struct Stream<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl Stream<'_> {
    /// Each number is aligned to its size.
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let start = self.offset.next_multiple_of(N);
        self.offset = start + N;
        self.bytes.get(start..)?.first_chunk().copied()
    }

    fn byte(&mut self) -> Option<u8> {
        self.take().map(u8::from_le_bytes)
    }

    fn short(&mut self) -> Option<u16> {
        self.take().map(u16::from_le_bytes)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..u32::from_le_bytes(self.take()?)).map(|_| item(self)).collect()
    }

    fn text(&mut self) -> Option<String> {
        String::from_utf16(&self.list(Self::short)?).ok()
    }

    fn word(&mut self, scalar: Scalar) -> Option<u32> {
        match scalar {
            Scalar::Abstract => self.take::<8>().map(|_| 0),
            Scalar::F16 => self.short().map(u32::from),
            Scalar::Bool => self.byte().map(|byte| u32::from(byte != 0)),
            _ => self.take().map(u32::from_le_bytes),
        }
    }

    fn value(&mut self) -> Option<Value> {
        let (rank, code) = (self.byte()?, self.byte()?);
        let scalar = match code {
            0 | 1 | 11 => Scalar::Abstract,
            2 => Scalar::F32,
            3 => Scalar::F16,
            4 => Scalar::U32,
            7 => Scalar::I32,
            10 => Scalar::Bool,
            _ => return None,
        };
        let shape: Vec<_> =
            (0..rank).map(|_| self.byte().map(usize::from)).collect::<Option<_>>()?;
        let words =
            (0..shape.iter().product()).map(|_| self.word(scalar)).collect::<Option<_>>()?;
        Some(Value { ty: Type { scalar, shape }, words })
    }

    fn interval(&mut self) -> Option<(Scalar, Option<[f64; 2]>)> {
        let scalar =
            *[Scalar::Abstract, Scalar::F32, Scalar::F16].get(usize::from(self.byte()?))?;
        if self.byte()? == 0 {
            return Some((scalar, None));
        }
        let bounds = [self.word(scalar)?, self.word(scalar)?].map(|word| scalar.number(word));
        Some((scalar, Some(bounds).filter(|it| *it != [f64::NEG_INFINITY, f64::INFINITY])))
    }

    fn expectation(&mut self) -> Option<Vec<Intervals>> {
        let (shape, intervals) = match self.byte()? {
            0 => {
                let value = self.value()?;
                let bounds = value.numbers().into_iter().map(|it| Some([it; 2])).collect();
                return Some(vec![Intervals { ty: value.ty, bounds }]);
            }
            1 => (Vec::new(), vec![self.interval()?]),
            2 => self.list(Self::interval).map(|list| (vec![list.len()], list))?,
            3 => (vec![self.short()?.into(), self.short()?.into()], self.list(Self::interval)?),
            5 => return self.comparator(),
            _ => return None,
        };
        let ty = Type { scalar: intervals.first()?.0, shape };
        Some(vec![Intervals { ty, bounds: intervals.into_iter().map(|it| it.1).collect() }])
    }

    fn comparator(&mut self) -> Option<Vec<Intervals>> {
        match self.byte()? {
            0 => {
                let choices = self.list(Self::expectation)?;
                let is_open = choices.iter().any(Vec::is_empty);
                Some(choices.into_iter().flatten().filter(|_| !is_open).collect())
            }
            1 if self.byte()? != 0 => self.expectation(),
            1 => Some(Vec::new()),
            2 => self.text().map(|_| Vec::new()),
            _ => None,
        }
    }

    fn case(&mut self) -> Option<Case> {
        let inputs = if self.byte()? != 0 { self.list(Self::value)? } else { vec![self.value()?] };
        Some(Case { inputs, accepted: self.expectation()? })
    }
}
