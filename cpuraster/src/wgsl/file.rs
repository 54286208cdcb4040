//! Errors, at the user's own line numbers.

use std::fmt::Display;

use super::STEP_LIMIT;

/// Why a shader cannot be run. It reads `path:line: problem`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}:{line}: {problem}")]
pub struct Error {
    /// As the [`Source`](super::Source) gave it.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// What is wrong there.
    pub problem: String,
}

/// The user's part of a source.
pub struct File {
    pub path: String,
    /// The offset that each line ends at.
    line_ends: Vec<usize>,
}

impl File {
    pub fn new(path: &str, text: &str) -> Self {
        let ends = text.match_indices('\n').map(|(offset, _)| offset);
        Self { path: path.to_owned(), line_ends: ends.chain([text.len()]).collect() }
    }

    /// The line that `span` starts on, unless it is in the library.
    pub fn line(&self, span: naga::Span) -> Option<u32> {
        let start = span.to_range()?.start;
        let index = self.line_ends.partition_point(|&end| end < start);
        (index < self.line_ends.len()).then_some(index as u32 + 1)
    }

    pub fn invalid(&self, line: u32, problem: impl Display) -> Error {
        Error { path: self.path.clone(), line, problem: problem.to_string() }
    }

    pub fn unsupported(&self, line: u32, what: impl Display) -> Error {
        self.invalid(line, format_args!("{what} is not supported"))
    }

    pub fn stopped(&self, line: u32) -> Error {
        self.invalid(line, format_args!("this loop was stopped at the limit of {STEP_LIMIT} steps"))
    }

    /// One of naga's errors with its causes, at the last of its `spans` that is the user's.
    pub fn explain(
        &self,
        error: &dyn std::error::Error,
        spans: impl Iterator<Item = naga::Span>,
    ) -> Error {
        let causes = std::iter::successors(Some(error), |error| error.source());
        let line = spans.filter_map(|span| self.line(span)).last().unwrap_or(1);
        self.invalid(line, causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }
}
