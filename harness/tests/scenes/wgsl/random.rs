//! Random programs, against the adapter.

use super::programs::{SHARED, program};
use super::table;

/// Compiling a pipeline is most of the cost, so some share each.
const TOGETHER: usize = 6;

fn agree(seeds: std::ops::Range<u64>) {
    for seeds in seeds.collect::<Vec<_>>().chunks(TOGETHER) {
        let text: String = seeds.iter().map(|&seed| program(seed)).collect();
        let cases: Vec<_> = seeds.iter().map(|seed| format!("program_{seed}()")).collect();
        table(&format!("{SHARED}\n{text}"), &cases, &[]);
    }
}

#[test]
fn the_first_150_random_programs_agree() {
    agree(0..150);
}

#[test]
fn the_next_150_random_programs_agree() {
    agree(150..300);
}
