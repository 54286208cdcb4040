//! Seeded sweeps, which measure how often the verdict is wrong each way.

mod alarms;
mod dice;
mod loose;
mod misses;
mod recipe;
