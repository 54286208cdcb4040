//! The names that the built-in materials give their values, and the WGSL behind them.
//!
//! WGSL has no strings, so a shader writes `name2(NAME_uv, uv)`, and each `NAME_` is declared for it.

use std::collections::BTreeSet;
use std::sync::Arc;

/// The names in some WGSL. The constant of each is its index.
pub struct Names(Arc<[String]>);

impl Names {
    pub fn new(wgsl: &str) -> Self {
        let words = wgsl.split(|c: char| !c.is_alphanumeric() && c != '_');
        let names: BTreeSet<_> = words.filter_map(|word| word.strip_prefix("NAME_")).collect();
        Self(names.into_iter().map(String::from).collect())
    }

    /// What completes that WGSL for drawing.
    pub fn untraced(&self) -> String {
        self.constants() + include_str!("untraced.wgsl")
    }

    /// What completes it for tracing, along with the WGSL that writes the log.
    pub fn traced(&self) -> String {
        self.constants() + include_str!("named.wgsl")
    }

    /// The constant of a name. One that the shader lacks gets a number that nothing has.
    pub fn number(&self, name: &str) -> u32 {
        self.0.iter().position(|known| known == name).unwrap_or(self.0.len()) as u32
    }

    pub fn all(&self) -> Arc<[String]> {
        self.0.clone()
    }

    fn constants(&self) -> String {
        let declare = |(index, name)| format!("const NAME_{name} = {index}u;\n");
        self.0.iter().enumerate().map(declare).collect()
    }
}
