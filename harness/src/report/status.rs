//! How a scene or a run ended.

/// How a scene or a run ended, from best to worst. The number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Every pixel is explained.
    Pass = 0,
    /// Some pixel is not, or the CPU's frame is not its baseline.
    Fail = 1,
    /// It could not be judged.
    Error = 2,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        ["pass", "fail", "error"][self as usize]
    }
}
