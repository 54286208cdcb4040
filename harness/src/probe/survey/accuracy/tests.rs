//! Each of texmath's WGSL functions and its Rust twin are within the specification's bounds.

use std::collections::BTreeSet;

use gpurender::Gpu;
use gpurender::wgpu::naga;
use texmath::wgsl::ALL;

use super::domain::Cases;
use super::function::{Evaluation, Function};
use super::twins::{self, Twin};
use super::value::FormulaCall;
use super::{builtins, reading};

/// So that wide intervals cannot empty a check, this share of the cases must be tight.
const LEAST_TIGHT_RANDOM: f64 = 0.99;
/// Hard cases aim at the places where they are wide.
const LEAST_TIGHT_HARD: f64 = 0.75;

/// Checks one function of `library` on both sides, and describes the first fault.
fn check(twin: &Twin, gpu: &Gpu, library: &str) -> Result<(), String> {
    let Cases { random, hard } = Cases::new(twin.function.domains);
    let evaluations = twin.function.evaluations(gpu, library, &[&random[..], &hard[..]].concat());
    let mut evaluations = evaluations.map_err(|error| error.to_string())?.into_iter();
    for (cases, least) in [(random, LEAST_TIGHT_RANDOM), (hard, LEAST_TIGHT_HARD)] {
        let mut tight = 0.0;
        for (inputs, on_gpu) in cases.iter().zip(&mut evaluations) {
            for (&evaluation, result) in
                on_gpu.iter().zip((twin.rust)(&mut FormulaCall::new(inputs)))
            {
                if !evaluation.is_allowed() || !(Evaluation { result, ..evaluation }).is_allowed() {
                    let Evaluation { result: in_wgsl, allowed } = evaluation;
                    return Err(format!(
                        "{inputs:?} gives {in_wgsl} in WGSL and {result} in Rust; it must be in {allowed:?}"
                    ));
                }
            }
            tight += f64::from(u8::from(on_gpu.iter().all(|evaluation| evaluation.is_tight())));
        }
        if tight < least * cases.len() as f64 {
            return Err(format!("only {tight} of {} cases have a tight bound", cases.len()));
        }
    }
    Ok(())
}

fn parsed() -> naga::Module {
    naga::front::wgsl::parse_str(ALL)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(ALL)))
}

#[test]
fn each_twin_is_within_the_specifications_bounds() {
    let gpu = Gpu::open(None).unwrap();
    let faults: Vec<_> = (twins::all().iter())
        .filter_map(|twin| {
            Some(format!("{}: {}", twin.function.wgsl, check(twin, &gpu, ALL).err()?))
        })
        .collect();
    assert!(faults.is_empty(), "on {}:\n{}", gpu.describe(), faults.join("\n"));
}

#[test]
fn each_wgsl_function_has_a_check() {
    let checked: BTreeSet<_> = twins::all().iter().map(|twin| twin.function.wgsl).collect();
    let module = parsed();
    let names = module.functions.iter().filter_map(|(_, function)| function.name.as_ref());
    let unchecked: Vec<_> = names.filter(|name| !checked.contains(name.as_str())).collect();
    assert!(unchecked.is_empty(), "add {unchecked:?} to harness/src/probe/accuracy/twins.rs");
}

#[test]
fn the_library_has_no_bindings_and_only_prefixed_names() {
    let module = parsed();
    assert!(module.global_variables.is_empty() && module.overrides.is_empty());
    assert!(module.entry_points.is_empty());
    let functions = module.functions.iter().map(|(_, item)| (&item.name, "tm_"));
    let constants = module.constants.iter().map(|(_, item)| (&item.name, "TM_"));
    let types = module.types.iter().map(|(_, item)| (&item.name, "Tm"));
    for (name, prefix) in functions.chain(constants).chain(types) {
        assert!(name.as_ref().is_none_or(|name| name.starts_with(prefix)), "{name:?}");
    }
}

#[test]
fn small_planted_mistakes_are_caught() {
    let (gpu, twins) = (Gpu::open(None).unwrap(), twins::all());
    let mistakes = [
        ("quat_slerp", "0.004252313", "0.004272313"),
        ("quat_nearest", "dot(reference, q) < 0.0", "dot(reference, q) <= 0.0"),
        ("linear_to_srgb", "1.0 / 2.4", "1.0 / 2.401"),
        ("direction_to_uv", "select(0.0, TM_PI, x < 0.0)", "0.0"),
        ("frame_from_derivatives", "sign(determinant)", "1.0"),
    ];
    for (name, right, wrong) in mistakes {
        assert!(ALL.contains(right), "{right} is no longer in the library");
        let twin = twins.iter().find(|twin| twin.function.wgsl == format!("tm_{name}")).unwrap();
        let fault = check(twin, &gpu, &ALL.replace(right, wrong)).expect_err(wrong);
        assert!(fault.contains("must be in"), "{fault}");
    }
}

#[test]
fn a_planted_error_is_read_at_its_size_and_is_outside() {
    let (gpu, all) = (Gpu::open(None).unwrap(), builtins::all());
    let planted = |name, wgsl| {
        let function = all.iter().find(|function| function.wgsl == name).unwrap();
        let reading = reading(&gpu, "", &Function { wgsl, ..*function });
        assert!(!reading.within, "{reading:?}");
        [reading.measured, reading.allowed].map(|value| value.as_f64().unwrap())
    };
    let [error, allowed] = planted("sin", "sin(a) + 0.01");
    assert!((error - 0.01).abs() <= allowed && (allowed - 2f64.powi(-11)).abs() < 1e-9);
    let [error, allowed] = planted("a / b", "bitcast<f32>(bitcast<u32>(a / b) + 40u)");
    assert!((37.5..=85.0).contains(&error) && (allowed - 2.5).abs() < 1e-3, "{error} of {allowed}");
}
