//! `bench`. No test here asserts a time that was measured: the times that are checked are made up.

use std::convert::Infallible;

use harness::FrameTime;
use harness::report::{BenchChanges, BenchReport, Status};
use serde_json::{Value, json};
use texmath::lanes::SimdLevel;

use crate::support::{Folder, assert_holds, run};

const SMALL: &str = "--size 32x16 --frames 2";

fn time(ms: f64) -> Value {
    json!({ "ms": ms, "spread_ms": ms / 20.0, "frames": 30 })
}

/// A run on two adapters, of scenes with the CPU's time and each adapter's. A time of 0 is a failure.
fn made_up(scenes: &[(&str, [f64; 3])]) -> BenchReport {
    let adapter = |name| json!({ "label": name, "description": name, "software": true, "equal_threads": name == "A" });
    let result = |ms| match ms {
        0.0 => json!({ "verdict": "fail", "why": "wrong pixels" }),
        _ => json!({ "verdict": "pass", "time": time(ms), "setup_ms": 1, "readback_ms": 1 }),
    };
    let row = |&(name, [cpu, a, b]): &(&str, [f64; 3])| json!({ "name": name, "load_ms": 1, "cpu": time(cpu), "adapters": [result(a), result(b)] });
    let report = json!({
        "processor": "Z80", "simd": "scalar", "threads": 1, "adapters": [adapter("A"), adapter("B")],
        "width": 8, "height": 4, "time": 0, "settings": [], "scenes": Value::from_iter(scenes.iter().map(row)),
    });
    serde_json::from_value(report).unwrap()
}

#[test]
fn the_ratio_is_to_the_fastest_adapter_that_passed() {
    let report =
        made_up(&[("a", [1.0, 9.0, 2.0]), ("b|c", [1.0, 8.0, 0.0]), ("d", [1.0, 0.0, 0.0])]);
    let json = report.to_json(None);
    assert_eq!(json!([0, 1, 2].map(|at| &json["scenes"][at]["fastest"])), json!([1, 0, null]));
    assert_eq!(json["worst"], json!({ "name": "a", "ratio": 2.0 }));
    assert_eq!(report.status(), Status::Fail);
    assert_eq!(report.problems().next().unwrap(), "b|c on B: wrong pixels");
    let parts = [
        "| `a` | 1.00 | ±5% | 9.00 | 2.00 | 2.00x |",
        "| <code>b&#124;c</code> | 1.00 | ±5% | 8.00 | fail | 8.00x |",
        "on 2 of 3 scenes: geometric mean 4.00x, worst 2.00x (`a`)",
        "B; software, whose threads cannot be set",
    ];
    assert_holds(&report.text(None, true).to_string(), &parts);
}

#[test]
fn a_change_is_read_against_its_spread() {
    let old = made_up(&[("a", [10.0, 10.0, 10.0]), ("gone", [1.0; 3])]);
    let new = made_up(&[("added", [1.0; 3]), ("a", [20.0, 10.5, 5.0])]);
    let text = new.text(Some(&BenchChanges::new(&old, &new)), true).to_string();
    let parts = [
        "| CPU | 10.00 | 20.00 | +100.0% | ±15.0% | slower |",
        "| A | 10.00 | 10.50 | +5.0% | ±10.2% | within spread |",
        "| B | 10.00 | 5.00 | -50.0% | ±7.5% | faster |",
        "only one of the runs: `added`, `gone`",
    ];
    assert_holds(&text, &parts);
    assert!(!text.contains("differ"), "{text}");
}

#[test]
fn renderers_take_turns_and_one_far_behind_is_left() {
    let mut turns = Vec::new();
    let Ok((cpu, peers)) = FrameTime::race(3, 9, |peer, frames| {
        turns.push((peer, frames.start));
        let ms = |frame| peer.map_or(f64::from(frame), |peer| [10.0, 30.0, 12.0][peer]);
        Ok::<_, Infallible>(frames.map(ms).collect())
    });
    assert_eq!(cpu, FrameTime { ms: 4.0, spread_ms: 2.0, frames: 9 });
    assert_eq!(Vec::from_iter(peers.iter().map(|it| it.frames)), [9, 2, 9]);
    assert_eq!(turns[3..8], [(Some(2), 0), (None, 2), (Some(0), 2), (Some(2), 2), (None, 7)]);
}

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
    let never = made_up(&[("a", [0.0; 3])]).to_json(None).to_string();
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
