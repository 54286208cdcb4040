//! A stage as a list of operations on values. Constants are folded and repeats are shared as it grows.

use std::cell::{Cell, RefCell};

use naga::FastHashMap;

use super::arithmetic::evaluate;
use super::op::{Input, Label, Op, Purpose, Sampling};

/// One word in each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub usize);

pub const FALSE: Value = Value(0);
pub const TRUE: Value = Value(1);

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub reads: Vec<Value>,
    pub writes: Vec<Value>,
    /// Whether it gives the same throughout a draw, and so can run ahead of the rest.
    pub is_invariant: bool,
    pub line: u32,
}

/// A value in its graph. It has [operators](super::term).
#[derive(Clone, Copy)]
pub struct Term<'g> {
    pub graph: &'g Graph,
    pub value: Value,
}

/// How a value comes from a sine or a cosine, by sums and products.
#[derive(Clone, Copy)]
pub struct Sine {
    pub line: u32,
    /// How far WGSL lets the value be off on that account.
    pub error: Value,
}

/// A finished graph, with what goes into it and comes out.
#[derive(Default)]
pub struct Lowered {
    pub nodes: Vec<Node>,
    pub value_count: usize,
    pub inputs: Vec<(Input, Value)>,
    /// A vertex's position and its varyings; or a fragment's colour, depth and being discarded.
    pub outputs: Vec<Value>,
    pub may_discard: bool,
    pub samplings: Vec<Sampling>,
    pub labels: Vec<Label>,
    /// The size of each lane's private memory.
    pub private_bytes: usize,
    /// The size of each workgroup's memory.
    pub workgroup_bytes: usize,
}

/// What is known of a value.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    Constant(u32),
    Invariant,
    Nothing,
}

type Key = (Op, Vec<Value>);

#[derive(Default)]
struct Contents {
    nodes: Vec<Node>,
    known: Vec<Known>,
    shared: FastHashMap<Key, Value>,
    /// For each open region, what can be shared only until it ends.
    scopes: Vec<Vec<Key>>,
    operand_count: usize,
}

pub struct Graph {
    pub purpose: Purpose,
    /// The line of the user's file that is being lowered.
    pub line: Cell<u32>,
    /// The lanes that get there. The others compute along, and their results are not kept.
    pub mask: Cell<Value>,
    pub sines: RefCell<FastHashMap<Value, Sine>>,
    /// For each of the user's sums, the largest term on either side.
    pub sums: RefCell<FastHashMap<Value, [Value; 2]>>,
    contents: RefCell<Contents>,
}

impl Graph {
    pub fn new(purpose: Purpose) -> Self {
        let (line, mask) = (Cell::new(1), Cell::new(TRUE));
        let (sines, sums, contents) = Default::default();
        let graph = Self { purpose, line, mask, sines, sums, contents };
        for bits in [0, u32::MAX] {
            graph.word(bits);
        }
        graph
    }

    /// The nodes, and how many values there are.
    pub fn take(&self) -> (Vec<Node>, usize) {
        let contents = self.contents.take();
        (contents.nodes, contents.known.len())
    }

    /// A measure of its memory.
    pub fn size(&self) -> usize {
        let contents = self.contents.borrow();
        contents.nodes.len() + contents.operand_count / 4
    }

    pub fn term(&self, value: Value) -> Term<'_> {
        Term { graph: self, value }
    }

    pub fn word(&self, bits: u32) -> Term<'_> {
        self.apply(Op::Constant(bits), &[])
    }

    pub fn float(&self, number: f32) -> Term<'_> {
        self.word(number.to_bits())
    }

    pub fn constant(&self, value: Value) -> Option<u32> {
        match self.contents.borrow().known[value.0] {
            Known::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// A value that something else writes.
    pub fn fresh(&self) -> Term<'_> {
        let known = &mut self.contents.borrow_mut().known;
        known.push(Known::Nothing);
        self.term(Value(known.len() - 1))
    }

    /// A value that may be written several times from here on. Its last write comes before any
    /// operation on it is [applied](Self::apply), or else at the end of the loop that reads it.
    pub fn variable(&self, first: Option<Term>) -> Term<'_> {
        let variable = self.fresh();
        self.push(
            if first.is_some() { Op::Copy } else { Op::Declare },
            first.as_slice(),
            &[variable],
        );
        variable
    }

    /// Adds an operation as it is.
    pub fn push(&self, op: Op, reads: &[Term], writes: &[Term]) {
        let values = |terms: &[Term]| terms.iter().map(|term| term.value).collect();
        let contents = &mut *self.contents.borrow_mut();
        match op {
            Op::Skip | Op::Loop => contents.scopes.push(Vec::new()),
            Op::End | Op::Repeat(_) => {
                for key in contents.scopes.pop().unwrap_or_default() {
                    contents.shared.remove(&key);
                }
            }
            _ => {}
        }
        contents.operand_count += reads.len();
        let (reads, writes) = (values(reads), values(writes));
        contents.nodes.push(Node { op, reads, writes, is_invariant: false, line: self.line.get() });
    }

    /// The results of an operation that is neither shared nor moved.
    pub fn run<const N: usize>(&self, op: Op, reads: &[Term]) -> [Term<'_>; N] {
        let results = [(); N].map(|()| self.fresh());
        self.push(op, reads, &results);
        results
    }

    /// The result of an operation that depends on nothing but its arguments.
    pub fn apply(&self, op: Op, arguments: &[Term]) -> Term<'_> {
        let reads: Vec<_> = arguments.iter().map(|term| term.value).collect();
        if let Some(simpler) = self.simplify(op, &reads) {
            return self.term(simpler);
        }
        let (contents, key) = (&mut *self.contents.borrow_mut(), (op, reads));
        if let Some(&value) = contents.shared.get(&key) {
            return self.term(value);
        }
        let is_invariant = key.1.iter().all(|read| contents.known[read.0] != Known::Nothing);
        let value = Value(contents.known.len());
        contents.known.push(match op {
            Op::Constant(bits) => Known::Constant(bits),
            _ if is_invariant => Known::Invariant,
            _ => Known::Nothing,
        });
        contents.operand_count += key.1.len();
        let (reads, line) = (key.1.clone(), self.line.get());
        contents.nodes.push(Node { op, reads, writes: vec![value], is_invariant, line });
        if let Some(scope) = contents.scopes.last_mut().filter(|_| !is_invariant) {
            scope.push(key.clone());
        }
        contents.shared.insert(key, value);
        self.term(value)
    }

    fn simplify(&self, op: Op, reads: &[Value]) -> Option<Value> {
        const ONE: u32 = 1f32.to_bits();
        let constant = |index: usize| reads.get(index).map_or(Some(0), |&read| self.constant(read));
        let constants = [0, 1, 2].map(constant);
        let must_stay = op.is_inexact() && self.purpose >= Purpose::Replay;
        if let [Some(a), Some(b), Some(c)] = constants
            && !reads.is_empty()
            && op.is_arithmetic()
            && !must_stay
        {
            return Some(self.word(evaluate(op, [a, b, c])).value);
        }
        Some(match (op, constants) {
            (Op::And, [Some(0), ..] | [_, Some(0), _]) => FALSE,
            (Op::AndNot, [Some(0), ..] | [_, Some(u32::MAX), _]) => FALSE,
            (Op::Or, [Some(u32::MAX), ..] | [_, Some(u32::MAX), _]) => TRUE,
            (Op::And, [_, Some(u32::MAX), _])
            | (
                Op::AndNot | Op::Or | Op::Xor | Op::IntAdd | Op::IntSub | Op::Sub,
                [_, Some(0), _],
            )
            | (Op::IntMul, [_, Some(1), _])
            | (Op::Mul | Op::Div, [_, Some(ONE), _])
            | (Op::Indeterminate(..), [_, Some(0), _]) => reads[0],
            (Op::And, [Some(u32::MAX), ..])
            | (Op::Or | Op::IntAdd, [Some(0), ..])
            | (Op::Mul, [Some(ONE), ..]) => reads[1],
            (Op::Select, [Some(condition), ..]) => reads[if condition == 0 { 2 } else { 1 }],
            (Op::Select, _) if reads[1] == reads[2] => reads[1],
            (Op::Select, [_, Some(u32::MAX), Some(0)]) => reads[0],
            (Op::Pick, [Some(index), ..]) => *reads[1..].get(index as usize).unwrap_or(&FALSE),
            (Op::Derivative { .. }, [Some(_), ..]) => FALSE,
            _ => return None,
        })
    }
}
