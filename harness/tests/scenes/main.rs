//! The built-in scenes. The verdict cannot see a mistake that both renderers share, so each
//! technique is also held to a known answer, on the CPU's frame.

mod faults;
mod globe;
mod lighting;
mod pipeline;
mod random;
mod stories;
mod support;
mod texturing;
mod verdicts;
