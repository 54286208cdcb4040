//! What the benchmarks share: timing our code beside a peer, and seeded inputs.

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};

/// Slice forms are timed on an input that fits the cache, and on one that does not.
pub const SIZES: [usize; 2] = [1_000, 1_000_000];

/// The goal of a single call: it takes at most 1.2 times as long as its peer.
pub const SINGLE_CALL_GOAL: f64 = 1.0 / 1.2;

const SAMPLES: usize = 20;

/// A criterion run of pairs of benchmarks, which ends in a table of their ratios.
pub struct Comparisons {
    criterion: Criterion,
    lines: Vec<String>,
}

impl Comparisons {
    /// Takes criterion's options, such as a filter, from the command line.
    pub fn from_args() -> Self {
        let criterion = Criterion::default()
            .sample_size(SAMPLES)
            .nresamples(2_000)
            .warm_up_time(Duration::from_millis(100))
            .measurement_time(Duration::from_millis(400))
            .configure_from_args();
        Self { criterion, lines: Vec::new() }
    }

    /// Times `ours` and then the named `peer`, each of which handles `items` items in a call.
    /// `goal` is the least speed-up that we aim for.
    pub fn compare(
        &mut self,
        name: &str,
        items: usize,
        goal: f64,
        mut ours: impl FnMut(),
        (peer_name, mut peer): (&str, impl FnMut()),
    ) {
        let name = format!("{name}/{items}");
        let ours = self.nanoseconds_per_item(&name, "ours", items, &mut ours);
        let peer = self.nanoseconds_per_item(&name, peer_name, items, &mut peer);
        if let (Some(ours), Some(peer)) = (ours, peer) {
            let ratio = peer / ours;
            let verdict = if ratio >= goal { "met" } else { "MISSED" };
            self.lines.push(format!(
                "{name:<40} {ours:>9.2} {peer:>9.2} {ratio:>8.2}x {goal:>5.2}x {verdict:<6}  {peer_name}"
            ));
        }
    }

    /// Prints the median time of each pair that ran, and the ratio.
    pub fn finish(self) {
        self.criterion.final_summary();
        if !self.lines.is_empty() {
            println!("{:<40}      ours      peer  speed-up   goal", "ns per item");
            println!("{}", self.lines.join("\n"));
        }
    }

    /// The median of criterion's last samples, or nothing if it only listed or tested the benchmark.
    fn nanoseconds_per_item(
        &mut self,
        group: &str,
        name: &str,
        items: usize,
        work: &mut dyn FnMut(),
    ) -> Option<f64> {
        let mut samples = Vec::new();
        let mut group = self.criterion.benchmark_group(group);
        group.throughput(Throughput::Elements(items as u64)).sampling_mode(SamplingMode::Flat);
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|calls| {
                let start = Instant::now();
                (0..calls).for_each(|_| work());
                let elapsed = start.elapsed();
                samples.push(elapsed.as_secs_f64() * 1e9 / calls as f64 / items as f64);
                elapsed
            });
        });
        let mut measured = samples.split_off(samples.len().checked_sub(SAMPLES)?);
        measured.sort_by(f64::total_cmp);
        Some(measured[SAMPLES / 2])
    }
}

/// `count` values from `make`, which is handed a seeded generator.
pub fn seeded<T>(seed: u64, count: usize, mut make: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| make(&mut random)).collect()
}
