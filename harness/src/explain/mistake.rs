//! What a failed picture from another renderer seems to have got wrong.

use std::fmt;

/// A wrong mistake that only goes the same way as the real one can account for 80%.
const CONVINCING: f64 = 0.9;

/// One likely mistake, or several together, that makes the CPU's frame look like a failed one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LikelyMistake {
    /// Each mistake, worded to follow "the picture", such as `is upside down`.
    pub parts: Vec<&'static str>,
    /// The share of the difference that they account for.
    pub accounts_for: f64,
    /// A sentence with the size of the mistake, or with what to do.
    pub advice: Option<String>,
}

impl fmt::Display for LikelyMistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parts, share) = (self.parts.join(" and "), (self.accounts_for * 100.0).floor());
        let (opening, only) = match self.accounts_for < CONVINCING {
            true => ("No usual mistake fits well. A guess, which may be wrong, is that", "only "),
            false => ("It looks as if", ""),
        };
        write!(
            f,
            "{opening} the picture {parts}: that accounts for {only}{share}% of the difference."
        )?;
        self.advice.iter().try_for_each(|advice| write!(f, " {advice}"))
    }
}
