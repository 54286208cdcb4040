//! The tables and JSON of `bench`, with times that are made up.

use serde_json::{Value, json};

use super::changes::BenchChanges;
use super::report::BenchReport;
use crate::report::Status;

fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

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
