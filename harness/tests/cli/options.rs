//! `list`, and how arguments are read.

use crate::support::{Folder, assert_holds, scene_text};

#[test]
fn list_describes_every_built_in_scene() {
    let folder = Folder::new();
    let (plain, json) =
        (folder.run_without_adapter("list", 0).stdout, folder.run("list --json", 0).json());
    let entries = json.as_array().unwrap();
    assert_eq!([entries.len(), plain.lines().count()], [assets::BUILT_IN.len(); 2]);
    for (entry, line) in entries.iter().zip(plain.lines()) {
        let [name, description] = ["name", "description"].map(|key| entry[key].as_str().unwrap());
        assert_holds(scene_text(name), &[description]);
        assert!(!description.is_empty() && line.starts_with(name) && line.ends_with(description));
    }
}

#[test]
fn options_may_come_before_the_command() {
    let folder = Folder::new();
    let printed = folder.run("--threads 1 --size=9x7 --time -1 bench checker --frames 1", 0);
    assert_holds(&printed.stdout, &["threads: 1", "9x7"]);
    assert!(folder.run("--json list", 0).json().is_array());

    let (first, second) = ("--set camera.position.0=1", "--set camera.position.1=3");
    folder.run(&format!("-o split.png {first} render checker --size 9x7 {second}"), 0);
    folder.run(&format!("render checker --size 9x7 {first} {second} -o whole.png"), 0);
    assert_eq!(folder.bytes("split.png"), folder.bytes("whole.png"));
}

#[test]
fn a_value_that_is_spelled_like_a_command_stays_a_value() {
    let folder = Folder::new();
    folder.run("--out bench checker --size 8x8", 0);
    assert_eq!(folder.json("bench/report.json")["scenes"][0]["name"], "checker");
}

#[test]
fn a_bad_option_exits_2_and_says_what_is_allowed() {
    let folder = Folder::new();
    for (options, hint) in [
        ("--size 640", "WIDTHxHEIGHT"),
        ("--size 0x10", "1 to 16384"),
        ("--size 99999x10", "1 to 16384"),
        ("--time nan", "seconds"),
        ("--threads 0", "1..=1024"),
        ("--simd mmx", "scalar"),
        ("--set camera", "key.path=value"),
        ("--sise 8x8", "--size"),
    ] {
        assert_holds(&folder.run(options, 2).stderr, &[hint]);
    }
    assert!(folder.names("").is_empty());
}

#[test]
fn help_has_examples_and_there_is_a_version() {
    let folder = Folder::new();
    assert_holds(&folder.run("--help", 0).stdout, &["Examples:", "Exit status"]);
    assert_holds(&folder.run("--version", 0).stdout, &[env!("CARGO_PKG_VERSION")]);
}
