//! `harness probe`, and `--profile`.

use harness::Profile;
use serde_json::{Value, json};

use crate::support::{Folder, assert_holds};

fn with_frame() -> Folder {
    let folder = Folder::new();
    folder.run("render checker --size 8x8 -o frame.png", 0);
    folder
}

const JUDGE: &str = "checker --image frame.png --profile";

#[test]
fn what_is_probed_is_printed_and_is_the_profile_of_diff() {
    let folder = Folder::new();
    let printed = folder.run("probe --json", 0);
    let survey = printed.json();
    let readings =
        ["behaviour", "sizes", "builtins", "twins"].map(|key| survey[key].as_array().unwrap());
    let measured = |name: &str| {
        let reading = readings.iter().copied().flatten().find(|reading| reading["name"] == name);
        let reading = reading.unwrap_or_else(|| panic!("{name} is not measured"));
        assert_eq!(reading["within"], true, "{reading}");
        reading["measured"].clone()
    };
    let number = |name| measured(name).as_f64().unwrap();

    // Another probe finds how far snapping moves a vertex, which is from a half to a whole step.
    let steps = survey["precision"]["snap"].as_f64().unwrap() * number("sub-pixel bits").exp2();
    assert!((0.5..1.2).contains(&steps), "{steps}");
    assert!((number("mip weight at 0.5") - 0.5).abs() < 0.05);
    assert!(number("cube seams: weight error") < 0.02 && number("a / b") > 0.4);
    assert!(number("sin") > 0.0 && number("tm_quat_slerp") > 0.0 && number("floor") == 0.0);
    assert_eq!([measured("fill rule"), measured("dpdxFine")], ["top-left", "fine"]);

    folder.write("device.json", &printed.stdout);
    let profiles = ["", "--profile device.json"].map(|option| {
        folder.run(&format!("checker --size 8x8 {option}"), 0);
        folder.report()["profile"].take()
    });
    assert_eq!(profiles[0]["precision"], profiles[1]["precision"]);
    assert_eq!([&profiles[0]["source"], &profiles[1]["source"]], ["probed", "device.json"]);
    assert_eq!(profiles[1]["missing"], json!([]));

    let table = folder.run("probe", 0).stdout;
    readings
        .into_iter()
        .flatten()
        .for_each(|it| assert_holds(&table, &[it["name"].as_str().unwrap()]));
    assert_holds(&table, &["Adapter: ", "4 or more", "ULP", "the specifications"]);
}

#[test]
fn the_profile_decides_the_verdict() {
    let folder = Folder::new();
    folder.run("render checker --size 160x90 --set camera.position.0=0.002 -o frame.png", 0);
    let unexplained = |profile: &str| {
        folder.command(&format!("{JUDGE} {profile}")).output().unwrap();
        folder.report()["scenes"][0]["pixels"]["unexplained"].as_u64().unwrap()
    };
    let [spec, common] = ["spec", "common"].map(unexplained);
    assert!(spec < common / 2, "{spec} and {common}");
}

#[test]
fn a_size_past_the_specification_is_reported_and_gets_its_limit() {
    let folder = with_frame();
    folder.write("p.json", r#"{"version": 1, "precision": {"texel": 0.5, "snap": 1e300}}"#);
    let printed = folder.run(&format!("{JUDGE} p.json"), 0);
    let warnings =
        ["outside the specification: texel is 5.00e-1", "snap is", "lacks these", "lod_below"];
    for text in [
        printed.stdout,
        folder.text("harness-report/index.html"),
        folder.text("harness-report/summary.md"),
    ] {
        assert_holds(&text, &warnings);
    }
    let mut expected = Profile::common().precision;
    (expected.texel, expected.snap) = (1.0 / 16.0, 1.0 / 16.0);
    assert_eq!(Profile::load(folder.path("p.json")).unwrap().precision, expected);
}

#[test]
fn a_file_as_windows_saves_it_is_the_same_profile() {
    let (folder, spec) = (Folder::new(), Profile::specification().precision);
    let text = format!("\u{feff}{:#}", json!({ "version": 1, "note": "é", "precision": spec }))
        .replace('\n', "\r\n");
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        folder.write("p.json", bytes);
        let profile = Profile::load(folder.path("p.json")).unwrap();
        assert_eq!((profile.precision, profile.warnings().count()), (spec, 0));
    }
}

#[test]
fn a_bad_profile_exits_2_and_names_the_cause() {
    let folder = with_frame();
    let with = |sizes: Value| json!({ "version": 1, "precision": sizes }).to_string();
    let cases = [
        (with(json!({ "texel": -0.1 })), "texel must be a number from 0 up, not -0.1"),
        (with(json!({ "texel": f64::NAN })), "texel must be a number from 0 up, not null"),
        (with(json!({ "texel": "NaN" })), "texel must be"),
        (with(json!({ "texle": 0.1 })), "`texle`"),
        (with(json!({ "anisotropy": "star" })), "`star`"),
        (r#"{"version": 1, "precision": {"texel": NaN}}"#.into(), "line 1"),
        (r#"{"version": 2, "precision": 7}"#.into(), "version is 2"),
        (r#"{"version": 1, "scenes": []}"#.into(), "no `precision`"),
        (String::new(), "EOF"),
    ];
    for (text, cause) in cases {
        folder.write("p.json", text);
        assert_holds(
            &folder.run(&format!("{JUDGE} p.json"), 2).stderr,
            &["the profile p.json: ", cause],
        );
    }
    for name in ["specc", "."] {
        assert_holds(
            &folder.run(&format!("{JUDGE} {name}"), 2).stderr,
            &["not `spec`, `common` or a file"],
        );
    }
}
