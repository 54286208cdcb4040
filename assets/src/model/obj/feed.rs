//! Feeding `tobj` an OBJ file one tidied statement at a time, so that an error has a line.
//!
//! It keeps a group's faces at 80 bytes each, and misaligns attributes that only some of them have.
//! So it is given groups of our own: short, and of faces that are alike.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};
use std::sync::Arc;

use super::statements::{Statement, statements};
use crate::error::LoadError;
use crate::model::MAX_VERTICES;
use crate::model::reader::Reader;

const BATCH_FACES: usize = 1 << 14;
const MAX_CORNERS: usize = 100_000;

/// Statements that change nothing in a picture of polygons: names, hints, and the details of free forms.
const HARMLESS: [&str; 21] = [
    "o", "g", "mg", "lod", "bevel", "c_interp", "d_interp", "vp", "cstype", "deg", "bmat", "step",
    "curv2", "parm", "trim", "hole", "scrv", "sp", "end", "ctech", "stech",
];
const UNKNOWN: &str = "this is the first statement that is not known, and such are ignored";

/// What the faces of one mesh have in common.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FaceKind {
    pub material: Option<Arc<str>>,
    /// 1 for points, 2 for lines, and 3 for polygons.
    pub corners: usize,
    pub has_uvs: bool,
    pub has_normals: bool,
    pub has_colors: bool,
    /// Unspecified where there are normals.
    pub smoothing: Smoothing,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Smoothing {
    #[default]
    Unspecified,
    Off,
    Group(u32),
}

/// Some faces of one kind, from this line on.
pub struct Batch {
    pub kind: FaceKind,
    pub line: usize,
    pub parsed: tobj::Mesh,
}

/// The faces of a file, and its `mtllib` statements' names.
pub fn parse(text: &str, reader: &mut Reader) -> Result<(Vec<Batch>, Vec<String>), LoadError> {
    let mut has_colors = false;
    loop {
        let state = FeedState {
            kind: FaceKind { has_colors, ..FaceKind::default() },
            ..FeedState::default()
        };
        let mut feed =
            Feed { statements: statements(text), current: None, state, sent: 0, problem: None };
        let options = tobj::LoadOptions { single_index: true, ..Default::default() };
        let loaded = tobj::load_obj_buf(&mut feed, &options, |_| Ok(Default::default()));
        let Feed { current, state, problem, .. } = feed;
        problem.map_or(Ok(()), Err)?;
        if state.kind.has_colors != has_colors {
            // Either every vertex has a colour or none does, so the first one starts it afresh.
            has_colors = true;
            continue;
        }
        let (models, _) = loaded.map_err(|error| match current {
            Some(statement) => statement.problem(format_args!("a number cannot be read ({error})")),
            None => LoadError::new("", error),
        })?;
        if state.starts.is_empty() {
            return Err(LoadError::new("", "there is nothing to draw: it has no faces"));
        }
        if state.has_free_forms {
            reader.warn("free-form curves and surfaces are ignored");
        }
        if let Some(warning) = &state.first_unknown {
            reader.warn(warning);
        }
        let batch =
            |((kind, line), model): (_, tobj::Model)| Batch { kind, line, parsed: model.mesh };
        return Ok((state.starts.into_iter().zip(models).map(batch).collect(), state.libraries));
    }
}

struct Feed<'a, I> {
    statements: I,
    current: Option<Statement<'a>>,
    state: FeedState,
    /// How much of the state's output has been read.
    sent: usize,
    problem: Option<LoadError>,
}

#[derive(Default)]
struct FeedState {
    output: String,
    /// How many positions, uvs and normals there have been.
    counts: [usize; 3],
    corner_count: u64,
    /// As the last statements left it.
    kind: FaceKind,
    /// The kind and the first line of each batch.
    starts: Vec<(FaceKind, usize)>,
    faces_in_batch: usize,
    libraries: Vec<String>,
    has_free_forms: bool,
    first_unknown: Option<LoadError>,
}

impl FeedState {
    /// Puts what `tobj` should see of `statement` in the output.
    fn tidy(&mut self, statement: &Statement) -> Result<(), LoadError> {
        let words = statement.words();
        let name = || Some(statement.name()).filter(|name| !name.is_empty());
        match &*statement.keyword() {
            "v" => return self.position(statement),
            "vt" => self.vertex(1, words.chain(["0"]).take(2)),
            "vn" => self.vertex(2, words),
            "f" => return self.face(statement, 3),
            "l" => return self.face(statement, 2),
            "p" => return self.face(statement, 1),
            "usemtl" => self.kind.material = name().map(Arc::from),
            "mtllib" => self.libraries.extend(name().map(String::from)),
            "s" => {
                self.kind.smoothing = match statement.name() {
                    "off" | "0" => Smoothing::Off,
                    group => Smoothing::Group(group.parse().unwrap_or(1)),
                }
            }
            "curv" | "surf" => self.has_free_forms = true,
            other if HARMLESS.contains(&other) => {}
            _ => _ = self.first_unknown.get_or_insert_with(|| statement.problem(UNKNOWN)),
        }
        Ok(())
    }

    fn write<'a>(&mut self, keyword: &str, words: impl Iterator<Item = &'a str>) {
        self.output.push_str(keyword);
        words.for_each(|word| self.output.extend([" ", word]));
        self.output.push('\n');
    }

    fn vertex<'a>(&mut self, attribute: usize, words: impl Iterator<Item = &'a str>) {
        self.counts[attribute] += 1;
        self.write(["v", "vt", "vn"][attribute], words);
    }

    /// A fourth number is a weight for curves. Three more are a colour.
    fn position(&mut self, statement: &Statement) -> Result<(), LoadError> {
        let words = statement.words();
        if words.clone().take(3).any(|word| word == "nan") {
            return Err(statement.problem("a position is not a finite number"));
        }
        match (words.clone().count(), self.kind.has_colors) {
            (..3, _) => return Err(statement.problem("a position has three numbers")),
            (..6, false) => self.vertex(0, words.take(3)),
            (..6, true) => self.vertex(0, words.take(3).chain(["1"; 3])),
            (_, false) => self.kind.has_colors = true,
            (_, true) => self.vertex(0, words.take(6)),
        }
        Ok(())
    }

    /// A polygon, a run of lines or some points, of at least this many `corners`.
    fn face(&mut self, statement: &Statement, corners: usize) -> Result<(), LoadError> {
        let (mut present, mut count) = ([true; 3], 0);
        for word in statement.words() {
            let found = self.corner(word).map_err(|cause| statement.problem(cause))?;
            present = [true, present[1] && found[1], present[2] && found[2]];
            count += 1;
        }
        if count < corners || (corners == 3 && count > MAX_CORNERS) {
            return Err(
                statement.problem(format_args!("it must have {corners} to {MAX_CORNERS} corners"))
            );
        }
        self.corner_count += count as u64;
        if self.corner_count > 3 * MAX_VERTICES {
            return Err(
                statement.problem(format_args!("a file has at most {} corners", 3 * MAX_VERTICES))
            );
        }

        let [_, has_uvs, has_normals] = present.map(|is_there| is_there && corners == 3);
        let smoothing = if has_normals { Smoothing::Unspecified } else { self.kind.smoothing };
        let kind = FaceKind { corners, has_uvs, has_normals, smoothing, ..self.kind.clone() };
        if self.faces_in_batch == BATCH_FACES
            || self.starts.last().is_none_or(|(last, _)| *last != kind)
        {
            self.output.push_str("g\n");
            self.starts.push((kind, statement.line));
            self.faces_in_batch = 0;
        }
        self.faces_in_batch += 1;

        let kept = statement.words().map(|word| match (has_uvs, has_normals) {
            (true, true) => Cow::Borrowed(word),
            _ => trimmed(word, has_uvs, has_normals),
        });
        if corners == 3 {
            self.output.push('f');
            kept.for_each(|word| self.output.extend([" ", &word]));
            self.output.push('\n');
        } else {
            let kept: Vec<_> = kept.collect();
            kept.windows(corners).for_each(|run| self.write("f", run.iter().map(|word| &**word)));
        }
        Ok(())
    }

    /// Checks `position/uv/normal`, and says which it has. An index of a list that the file lacks
    /// altogether is as if left out.
    fn corner(&self, word: &str) -> Result<[bool; 3], String> {
        let mut present = [false; 3];
        for (attribute, part) in word.split('/').enumerate() {
            let Some(&count) = self.counts.get(attribute) else {
                return Err("a corner has at most three indices".into());
            };
            if attribute > 0 && (part.is_empty() || count == 0 || part == "0") {
                continue;
            }
            let index: i64 = part.parse().map_err(|_| format!("{part:.40?} is not an index"))?;
            if !(1..=count as u64).contains(&index.unsigned_abs()) {
                let name = ["positions", "uvs", "normals"][attribute];
                return Err(format!(
                    "index {index} is out of range: {count} {name} come before it"
                ));
            }
            present[attribute] = true;
        }
        Ok(present)
    }
}

/// A checked corner, with only the indices that its whole face has.
fn trimmed(word: &str, has_uvs: bool, has_normals: bool) -> Cow<'_, str> {
    let mut parts = word.split('/');
    let [position, uv, normal] = [(); 3].map(|()| parts.next().unwrap_or_default());
    match (has_uvs, has_normals) {
        (false, false) => position.into(),
        (true, _) => word[..position.len() + 1 + uv.len()].into(),
        (false, true) if uv.is_empty() => word.into(),
        (false, true) => format!("{position}//{normal}").into(),
    }
}

impl<'a, I: Iterator<Item = Statement<'a>>> BufRead for Feed<'a, I> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.sent == self.state.output.len() {
            let Some(statement) = self.statements.next() else { break };
            let had_colors = self.state.kind.has_colors;
            self.state.output.clear();
            self.sent = 0;
            self.problem = self.state.tidy(&statement).err();
            self.current = Some(statement);
            if self.problem.is_some() || had_colors != self.state.kind.has_colors {
                return Err(io::ErrorKind::InvalidData.into());
            }
        }
        Ok(&self.state.output.as_bytes()[self.sent..])
    }

    fn consume(&mut self, amount: usize) {
        self.sent += amount;
    }
}

impl<'a, I: Iterator<Item = Statement<'a>>> Read for Feed<'a, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}
