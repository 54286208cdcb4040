//! Parses and validates a user's WGSL, followed by a library, with errors at the user's own lines.
//!
//! ```
//! use texmath_wgsl::Parsed;
//!
//! let library = "fn half() -> f32 { return 0.5; }";
//! assert!(Parsed::new("a.wgsl", "fn f() -> f32 { return half(); }", library).is_ok());
//! let error = Parsed::new("a.wgsl", "\nfn f() -> f32 { return third(); }", library).unwrap_err();
//! assert!(error.to_string().starts_with("a.wgsl:2: no definition in scope"));
//! ```

mod comments;
mod depth;
mod size;

use std::fmt::Display;

use naga::Span;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

pub use self::comments::without_comments;

const MAX_BYTES: usize = 1 << 20;
/// The IR keeps a line number in 24 bits.
const MAX_LINES: usize = 1 << 24;

/// What is wrong with a shader. It displays as `path:line: problem`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}:{line}: {problem}")]
#[non_exhaustive]
pub struct Error {
    /// The path that [`Parsed::new`] was given.
    pub path: String,
    /// Counted from 1.
    pub line: u32,
    /// What is wrong there.
    pub problem: String,
    /// For a syntax or validation error: naga's longer form, which quotes and underlines the source.
    pub diagnostic: Option<String>,
}

impl Error {
    /// A `problem` at some `line` of the file at `path`.
    pub fn new(path: &str, line: u32, problem: impl Display) -> Self {
        Self { path: path.to_owned(), line, problem: problem.to_string(), diagnostic: None }
    }
}

/// A valid module, and the source that it came from.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// The user's declarations and the library's.
    pub module: naga::Module,
    /// What validation found out about `module`.
    pub info: ModuleInfo,
    /// What messages call the file.
    pub path: String,
    /// The user's text, a newline, and the library.
    source: String,
    /// The offset in `source` at which each of the user's lines ends.
    line_ends: Vec<usize>,
}

impl Parsed {
    /// Parses and validates `text` followed by `library`.
    ///
    /// Every capability is allowed, so that whoever runs the module can refuse a feature by name.
    /// `text` may have at most 1 MiB, 4,096 declarations, 12,000 statements in a function, 1,000 operators
    /// in an expression, and 2²⁰ elements in an array. `library` is trusted.
    pub fn new(path: &str, text: &str, library: &str) -> Result<Self, Error> {
        if text.len() > MAX_BYTES {
            return Err(Error::new(path, 1, format_args!("a shader is at most {MAX_BYTES} bytes")));
        }
        let within = |past: Option<usize>, what: &str, limit: usize, parts: &str| {
            let problem = format_args!("{what} of more than {limit} {parts} is not supported");
            past.map_or(Ok(()), |line| Err(Error::new(path, line as u32, problem)))
        };
        let code = &without_comments(text);
        within(
            depth::too_deep(code, depth::MAX_OPERATORS),
            "an expression",
            depth::MAX_OPERATORS,
            "operators",
        )?;
        within(size::too_many(code), "a file", size::MAX_DECLARATIONS, "declarations")?;
        within(size::function_too_long(code), "a function", size::MAX_STATEMENTS, "statements")?;
        let too_large = depth::with_stack_for(code, || size::too_large(code, library));
        within(too_large, "an array", size::MAX_ELEMENTS, "elements")?;
        Self::without_limits(path, text, library)
    }

    /// As [`new`](Self::new), for a `text` that naga is known to get through, such as one that wgpu has taken.
    pub fn without_limits(path: &str, text: &str, library: &str) -> Result<Self, Error> {
        let newlines = text.match_indices('\n').map(|(offset, _)| offset);
        let mut parsed = Self {
            module: Default::default(),
            info: Default::default(),
            path: path.to_owned(),
            source: format!("{text}\n{library}"),
            line_ends: newlines.chain([text.len()]).collect(),
        };
        if parsed.line_ends.len() >= MAX_LINES {
            return Err(parsed.error(1, format_args!("a shader has fewer than {MAX_LINES} lines")));
        }
        let code = &without_comments(text);
        let source = &parsed.source;
        parsed.module = depth::with_stack_for(code, || naga::front::wgsl::parse_str(source))
            .map_err(|error| Error {
                diagnostic: Some(error.emit_to_string_with_path(source, path)),
                ..parsed.naga_error(&error, error.labels().map(|(span, _)| span).take(1))
            })?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        parsed.info = validator.validate(&parsed.module).map_err(|error| Error {
            diagnostic: Some(error.emit_to_string_with_path(source, path)),
            ..parsed.naga_error(error.as_inner(), error.spans().map(|&(span, _)| span))
        })?;
        Ok(parsed)
    }

    /// All that was parsed: the user's text, a newline, and the library.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The user's text.
    pub fn text(&self) -> &str {
        &self.source[..self.line_ends[self.line_ends.len() - 1]]
    }

    /// The library.
    pub fn library(&self) -> &str {
        &self.source[self.text().len() + 1..]
    }

    /// The line that `span` starts on, counted from 1. There is none inside the library.
    pub fn line(&self, span: Span) -> Option<u32> {
        let start = span.to_range()?.start;
        let index = self.line_ends.partition_point(|&end| end < start);
        (index < self.line_ends.len()).then_some(index as u32 + 1)
    }

    /// An error at `line` of the user's text.
    pub fn error(&self, line: u32, problem: impl Display) -> Error {
        Error::new(&self.path, line, problem)
    }

    /// An error at `line` that says "`what` is not supported".
    pub fn unsupported(&self, line: u32, what: impl Display) -> Error {
        self.error(line, format_args!("{what} is not supported"))
    }

    /// One of naga's errors with its causes, at the last of its `spans` that is in the user's text,
    /// or else at line 1.
    pub fn naga_error(
        &self,
        error: &dyn std::error::Error,
        spans: impl Iterator<Item = Span>,
    ) -> Error {
        let causes = std::iter::successors(Some(error), |error| error.source());
        let line = spans.filter_map(|span| self.line(span)).last().unwrap_or(1);
        self.error(line, causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_users_text_has_lines() {
        let (text, library) = ("fn a() {}\n\nfn b() {}", "fn c() {}");
        let parsed = Parsed::new("a.wgsl", text, library).unwrap();
        let functions = &parsed.module.functions;
        let lines = functions.iter().map(|(handle, _)| parsed.line(functions.get_span(handle)));
        assert_eq!(lines.collect::<Vec<_>>(), [Some(1), Some(3), None]);
        assert_eq!((parsed.text(), parsed.library()), (text, library));
    }

    #[test]
    fn an_invalid_module_is_reported_at_its_line() {
        let error = Parsed::new("a.wgsl", "\nfn f() -> f32 { return 1u; }", "").unwrap_err();
        assert!(error.to_string().starts_with("a.wgsl:2: "), "{error}");
        assert!(error.diagnostic.unwrap().contains("return 1u"));
    }

    #[test]
    fn a_huge_array_is_refused_however_its_length_is_written() {
        let doubled: String =
            (0..30).map(|at| format!("const a{} = array(a{at}, a{at}); ", at + 1)).collect();
        for text in [
            "\nconst a = array<f32, 500000000>(); const b = a[5];",
            "const n = 1 << 28;\nfn f() -> f32 { const a = array<f32, n + 1>(); return a[5]; }",
            "\nalias Big = array <array<f32, 2>, 1u << 27,>; const b = Big()[5];",
            &format!("const a0 = 1.0;\n{doubled} fn f() {{ let a = a30; }}"),
        ] {
            let refusal = Parsed::new("a.wgsl", text, "").unwrap_err().to_string();
            assert!(refusal.starts_with("a.wgsl:2: an array of more than 1048576"), "{refusal}");
        }
        let fits = "const n = 4u; const a = array<array<f32, n>, (n >> 1)>(); const b = a[1][3];";
        assert!(Parsed::new("a.wgsl", fits, "").is_ok());
    }

    #[test]
    fn a_long_chain_of_declarations_is_refused_and_the_longest_allowed_is_parsed() {
        let chain = |count: usize| {
            let links = (1..count).map(|at| format!("const c{at} = c{};\n", at + 1));
            Parsed::new("a.wgsl", &format!("{}const c{count} = 1;", links.collect::<String>()), "")
        };
        assert!(chain(size::MAX_DECLARATIONS).is_ok());
        let refusal = chain(40_000).unwrap_err().to_string();
        assert!(refusal.starts_with("a.wgsl:4097: a file of more than 4096"), "{refusal}");
    }

    #[test]
    fn comments_neither_count_towards_a_limit_nor_hide_code_from_it() {
        let sum = " + 1".repeat(2000);
        assert!(Parsed::new("a.wgsl", &format!("/*{sum} */"), "").is_ok());
        let refusal = Parsed::new("a.wgsl", &format!("/* a://b */ const a = 1{sum};"), "");
        assert!(refusal.unwrap_err().problem.starts_with("an expression of more than 1000"));
    }

    #[test]
    fn a_huge_file_or_expression_is_refused() {
        let refusal = |text: &str| Parsed::new("a.wgsl", text, "").unwrap_err().to_string();
        let long = " ".repeat(MAX_BYTES + 1);
        assert_eq!(refusal(&long), "a.wgsl:1: a shader is at most 1048576 bytes");
        let lets: String = (0..30_000).map(|at| format!("\nlet a{at} = 1.0;")).collect();
        let refused = refusal(&format!("fn f() {{{lets}}}"));
        assert!(refused.starts_with("a.wgsl:12002: a function of more than 12000 statements"));
        let deep = format!("\nconst a = 1{};", " + 1".repeat(100_000));
        assert!(refusal(&deep).starts_with("a.wgsl:2: an expression of more than 1000 operators"));
    }
}
