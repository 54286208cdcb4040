//! `bench`. No test here asserts a time that was measured.

use serde_json::json;
use texmath::lanes::SimdLevel;

use crate::support::{Folder, assert_holds, run};

const SMALL: &str = "--size 32x16 --frames 2";

#[test]
fn json_has_every_adapter_and_nothing_else() {
    let line = format!("bench checker --all-adapters --json {SMALL} --threads 3");
    let report = Folder::new().run(&line, 0).json();
    let head = ["version", "threads", "simd", "width", "height"].map(|key| &report[key]);
    assert_eq!(json!(head), json!([1, 3, SimdLevel::default().name(), 32, 16]));
    let adapters = report["adapters"].as_array().unwrap();
    let best = gpurender::Gpu::open(None).unwrap().describe();
    assert!(adapters.iter().any(|it| it["description"] == best), "{report}");

    let [scene] = &report["scenes"].as_array().unwrap()[..] else { panic!("{report}") };
    let results = scene["adapters"].as_array().unwrap();
    assert_eq!(results.len(), adapters.len());
    assert!(results.iter().all(|it| it["verdict"] == "pass" && it["time"]["frames"] == 2));
    assert!(scene["cpu"]["ms"].is_f64() && scene["ratio"].is_f64());
}

#[test]
fn a_frame_that_fails_is_not_timed() {
    let folder = Folder::new();
    let mut profile = json!({ "version": 1, "precision": harness::Profile::common().precision });
    // No adapter's level of detail is exact.
    for (name, size) in profile["precision"].as_object_mut().unwrap() {
        if size.is_f64() && name.contains("lod") {
            *size = json!(0.0);
        }
    }
    folder.write("exact.json", profile.to_string());
    let printed = folder.run("bench checker --size 160x90 --profile exact.json --json", 1);
    assert_holds(&printed.stderr, &["checker on ", "pixels unexplained"]);
    let report = printed.json();
    assert_eq!(report["scenes"][0]["adapters"][0]["verdict"], "fail");
    assert!(report["mean_ratio"].is_null() && report["scenes"][0]["cpu"].is_object());
}

#[test]
fn a_bad_scene_or_driver_is_named() {
    let folder = Folder::new();
    let printed = folder.run(&format!("bench lost.toml checker --json {SMALL}"), 2);
    assert_holds(&printed.stderr, &["lost.toml"]);
    assert!(printed.json()["scenes"][1]["ratio"].is_f64());

    let mut command = folder.command("bench checker --all-adapters");
    command.env("WGPU_BACKEND", "vulkan").env("VK_DRIVER_FILES", "lost_icd.json");
    assert_holds(&run(&mut command, 2).stderr, &["lost_icd.json"]);
}

#[test]
fn the_cpu_is_compared_with_a_baseline_with_no_adapter() {
    let folder = Folder::new();
    let line = format!("bench checker --on cpu {SMALL} --threads 1");
    let mut old = folder.run_without_adapter(&format!("{line} --json"), 0).json();
    folder.write("old.json", format!("\u{feff}{old}\r\n"));
    let same = folder.run_without_adapter(&format!("{line} --baseline old.json"), 0).stdout;
    assert_holds(&same, &["Since the baseline", "±", "too few frames"]);
    assert!(!same.contains("differ"), "{same}");

    old["processor"] = json!("Z80");
    old["simd"] = json!("mmx");
    folder.write("old.json", old.to_string());
    let other = folder.run("bench checker --size 9x7 --threads 2 --baseline old.json", 0).stdout;
    let parts = [
        "processor was Z80",
        "level was mmx",
        "threads was 1, and is 2",
        "adapter was none",
        "size was 32x16, and is 9x7",
    ];
    assert_holds(&other, &parts);
}

#[test]
fn a_bad_baseline_is_refused_before_any_timing() {
    let folder = Folder::new();
    let never = json!({
        "version": 1, "processor": "Z80", "simd": "scalar", "threads": 1, "adapters": [],
        "width": 8, "height": 4, "time": 0, "settings": [],
        "scenes": [{ "name": "a", "load_ms": 1, "cpu": { "ms": 0, "spread_ms": 0, "frames": 30 }, "adapters": [] }],
    }).to_string();
    for (contents, hint) in [
        ("", "not what `bench --json` prints"),
        ("[1]", "not what `bench --json` prints"),
        (r#"{ "version": 1, "precision": {} }"#, "missing field"),
        (r#"{ "version": 7 }"#, "version is 7"),
        (&never, "not positive"),
    ] {
        folder.write("old.json", contents);
        let printed = folder.run("bench --baseline old.json", 2);
        assert_holds(&printed.stderr, &["cannot use old.json as a baseline", hint]);
        assert_eq!(printed.stdout, "");
    }
    assert_holds(&folder.run("bench --baseline lost.json", 2).stderr, &["lost.json"]);
}
