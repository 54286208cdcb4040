//! Runs each of texmath's WGSL functions on the adapter, against its Rust twin.

mod domain;
mod interval;
mod table;
mod terrain;
mod twin;
mod value;

use std::collections::BTreeSet;

use gpurender::Gpu;
use gpurender::wgpu::naga;
use texmath::wgsl::ALL;

fn parsed() -> naga::Module {
    naga::front::wgsl::parse_str(ALL)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(ALL)))
}

#[test]
fn each_twin_is_within_the_specifications_bounds() {
    let gpu = Gpu::open(None).unwrap();
    let faults: Vec<_> = (table::all().iter())
        .filter_map(|twin| Some(format!("tm_{}: {}", twin.name, twin.check(&gpu, ALL).err()?)))
        .collect();
    assert!(faults.is_empty(), "on {}:\n{}", gpu.describe(), faults.join("\n"));
}

#[test]
fn each_wgsl_function_has_a_check() {
    let checked: BTreeSet<_> =
        table::all().iter().map(|twin| format!("tm_{}", twin.name)).collect();
    let module = parsed();
    let names = module.functions.iter().filter_map(|(_, function)| function.name.as_ref());
    let unchecked: Vec<_> = names.filter(|name| !checked.contains(*name)).collect();
    assert!(unchecked.is_empty(), "add {unchecked:?} to gpurender/tests/twins/table.rs");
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
    let (gpu, twins) = (Gpu::open(None).unwrap(), table::all());
    let mistakes = [
        ("quat_slerp", "0.004252313", "0.004272313"),
        ("quat_nearest", "dot(reference, q) < 0.0", "dot(reference, q) <= 0.0"),
        ("linear_to_srgb", "1.0 / 2.4", "1.0 / 2.401"),
        ("direction_to_uv", "select(0.0, TM_PI, x < 0.0)", "0.0"),
        ("frame_from_derivatives", "sign(determinant)", "1.0"),
    ];
    for (name, right, wrong) in mistakes {
        assert!(ALL.contains(right), "{right} is no longer in the library");
        let twin = twins.iter().find(|twin| twin.name == name).unwrap();
        let fault = twin.check(&gpu, &ALL.replace(right, wrong)).expect_err(wrong);
        assert!(fault.contains("must be in"), "{fault}");
    }
}
