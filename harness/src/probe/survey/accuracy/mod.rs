//! The errors of WGSL's built-in functions, and of texmath's twins.

mod builtins;
mod domain;
mod function;
mod interval;
mod maybe;
#[cfg(test)]
mod tests;
mod twins;
mod value;

use gpurender::Gpu;

use self::domain::Cases;
use self::function::{Evaluation, Function};
use self::interval::ulp;
use super::reading::Reading;

pub fn builtins(gpu: &Gpu) -> Vec<Reading> {
    builtins::all().iter().map(|function| reading(gpu, "", function)).collect()
}

pub fn twins(gpu: &Gpu) -> Vec<Reading> {
    twins::all().iter().map(|twin| reading(gpu, texmath::wgsl::ALL, &twin.function)).collect()
}

/// The largest error that is not allowed, or else the largest where the bound is tight.
fn reading(gpu: &Gpu, library: &str, function: &Function) -> Reading {
    let Cases { random, hard } = Cases::new(function.domains);
    let evaluations = match function.evaluations(gpu, library, &[random, hard].concat()) {
        Ok(evaluations) => evaluations.concat(),
        Err(error) => return Reading::failed(function.wgsl, &error),
    };
    let bounded =
        evaluations.into_iter().filter(|evaluation| evaluation.allowed.magnitude().is_finite());
    let telling = bounded.filter(|evaluation| evaluation.is_tight() || !evaluation.is_allowed());
    let errors = telling.map(|evaluation| {
        (!evaluation.is_allowed(), error_and_limit(evaluation, function.is_in_ulps))
    });
    let worst = errors.max_by(|a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));
    let (is_outside, [error, limit]) = worst.expect("nearly all cases are tight");
    let unit = if function.is_in_ulps { "ULP" } else { "" };
    Reading { within: !is_outside, ..Reading::at_most(function.wgsl, error, limit, unit) }
}

/// How far the result is from the exact one, and how far it may be on that side: in ULP, or else
/// absolute up to 1 and relative from there.
fn error_and_limit(Evaluation { result, allowed }: Evaluation, is_in_ulps: bool) -> [f64; 2] {
    let (result, exact) = (f64::from(result), allowed.exact);
    let unit = if is_in_ulps { ulp(exact) } else { exact.abs().max(1.0) };
    let end = if result < exact { allowed.low } else { allowed.high };
    [result, end].map(|value| (value - exact).abs() / unit)
}
