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

mod depth;

use std::fmt::Display;

use naga::Span;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// The longest text. Its line numbers then fit in 24 bits.
const MAX_BYTES: usize = 1 << 20;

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
    /// `text` may have at most 1 MiB, and 1,000 operators in an expression. `library` is trusted.
    pub fn new(path: &str, text: &str, library: &str) -> Result<Self, Error> {
        let mut parsed = Self {
            module: Default::default(),
            info: Default::default(),
            path: path.to_owned(),
            source: String::new(),
            line_ends: Vec::new(),
        };
        if text.len() > MAX_BYTES {
            return Err(parsed.error(1, format_args!("a shader is at most {MAX_BYTES} bytes")));
        }
        if let Some(line) = depth::too_deep(text, depth::MAX_OPERATORS) {
            let what = format!("an expression of more than {} operators", depth::MAX_OPERATORS);
            return Err(parsed.unsupported(line as u32, what));
        }
        let newlines = text.match_indices('\n').map(|(offset, _)| offset);
        parsed.line_ends = newlines.chain([text.len()]).collect();
        parsed.source = format!("{text}\n{library}");

        let source = &parsed.source;
        parsed.module = depth::with_stack_for(text, || naga::front::wgsl::parse_str(source))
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
    fn a_huge_file_or_expression_is_refused() {
        let refusal = |text: &str| Parsed::new("a.wgsl", text, "").unwrap_err().to_string();
        let long = " ".repeat(MAX_BYTES + 1);
        assert_eq!(refusal(&long), "a.wgsl:1: a shader is at most 1048576 bytes");
        let deep = format!("\nconst a = 1{};", " + 1".repeat(100_000));
        assert!(refusal(&deep).starts_with("a.wgsl:2: an expression of more than 1000 operators"));
    }
}
