//! `harness diff` on an adapter, and its report.

use crate::support::{Folder, assert_holds, run};

#[test]
fn passing_scenes_exit_0_with_a_table_and_a_report() {
    let folder = Folder::new();
    let printed = folder.run("checker koch --size 65x33", 0);
    assert_holds(&printed.stdout, &["Adapter: ", "2 passed."]);
    let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    let lines = Vec::from_iter(printed.stdout.lines().map(words));
    assert!(lines.contains(&"scene verdict checked tightly interval CPU ms GPU ms".into()));
    for start in ["koch pass 100% ", "checked The ", "tightly The ", "interval How "] {
        assert!(lines.iter().any(|line| line.starts_with(start)), "{start} is not in {lines:#?}");
    }
    assert!(!printed.stdout.contains("identical"));
    assert_eq!(
        folder.names("harness-report"),
        ["index.html", "junit.xml", "report.json", "summary.md"]
    );

    let report = folder.report();
    assert_eq!(report["version"], 1);
    for key in ["name", "backend", "driver"] {
        assert_ne!(report["adapter"][key].as_str().unwrap(), "");
    }
    assert_eq!(report["adapter"]["software"], printed.stdout.contains("software adapter"));

    let scenes = report["scenes"].as_array().unwrap();
    assert_eq!(scenes.iter().map(|scene| &scene["name"]).collect::<Vec<_>>(), ["checker", "koch"]);
    for scene in scenes {
        assert_eq!([&scene["width"], &scene["height"]], [65, 33]);
        assert_eq!(scene["verdict"], "pass");
        let pixels = scene["pixels"].as_object().unwrap();
        assert_eq!(pixels["unexplained"], 0);
        assert!(pixels.contains_key("identical") && pixels.contains_key("rounding"));
        assert_eq!(pixels.values().map(|count| count.as_u64().unwrap()).sum::<u64>(), 65 * 33);
    }
}

#[test]
fn a_good_run_leaves_standard_error_empty_on_a_server() {
    let folder = Folder::new();
    let mut command = folder.command("checker --size 8x8");
    assert_eq!(run(command.env_remove("XDG_RUNTIME_DIR"), 0).stderr, "");
}

#[test]
fn a_bad_scene_exits_2_and_the_rest_still_run() {
    let folder = Folder::new();
    folder.write("broken.toml", "version = 1\n[camera\n");
    let printed = folder.run("nowhere broken.toml checker --size 8x8", 2);
    assert_holds(&printed.stderr, &["error: nowhere: ", "koch", "error: broken.toml: ", "line 2"]);
    assert_holds(&printed.stdout, &["1 passed, 2 could not be judged."]);

    let scenes = &folder.report()["scenes"];
    assert_eq!([0, 1, 2].map(|index| &scenes[index]["verdict"]), ["error", "error", "pass"]);
}

#[test]
fn no_adapter_exits_2_with_the_command_that_installs_one() {
    let folder = Folder::new();
    for line in ["", "bench checker", "render checker --on gpu -o frame.png"] {
        let printed = folder.run_without_adapter(line, 2);
        assert_holds(
            &printed.stderr,
            &["no GPU adapter", "apt-get install", "mesa-vulkan", "--adapter cpuraster"],
        );
        assert_eq!(printed.stdout, "");
    }
    assert!(!folder.path("frame.png").exists());
}

#[test]
fn cpuraster_is_an_adapter_with_no_driver_and_says_what_it_checks() {
    let folder = Folder::new();
    let printed = folder.run_without_adapter("checker --size 64x36 --adapter cpuraster", 0);
    assert_holds(
        &printed.stdout,
        &["Adapter: cpuraster, ", "WGSL against Rust", "No GPU", "1 passed"],
    );
    assert_eq!(folder.report()["adapter"]["name"], "cpuraster");
    folder.run_without_adapter("checker --size 64x36 --adapter cpu", 2);
}

#[test]
fn an_adapter_that_matches_nothing_lists_ones_that_do() {
    let folder = Folder::new();
    let stderr = folder.run("checker --adapter abacus", 2).stderr;
    assert_holds(&stderr, &["no adapter matches \"abacus\""]);

    let listed = stderr.lines().last().unwrap().trim();
    let printed = run(folder.command("checker --size 8x8 --adapter").arg(listed), 0);
    assert_holds(&printed.stdout, &[listed]);
}

#[test]
fn a_run_that_stops_early_leaves_no_older_report() {
    let folder = Folder::new();
    folder.write("out/notes.txt", "mine");
    folder.run("checker --size 8x8 --out out", 0);
    assert_eq!(
        folder.names("out"),
        ["index.html", "junit.xml", "notes.txt", "report.json", "summary.md"]
    );
    folder.run_without_adapter("checker --out out", 2);
    assert_eq!(folder.names("out"), ["notes.txt"]);
}

#[test]
fn an_unwritable_out_is_found_before_the_adapter_is_looked_for() {
    let folder = Folder::new();
    folder.write("file", "mine");
    folder.write("taken/index.html/file", "mine");
    for out in ["file", "file/below", "taken"] {
        let printed = folder.run_without_adapter(&format!("checker --out {out}"), 2);
        assert_holds(&printed.stderr, &[&format!("cannot write {out}")]);
    }
    assert_eq!(folder.text("file"), "mine");
}

#[test]
fn a_file_of_the_users_with_a_name_of_the_reports_is_kept() {
    let folder = Folder::new();
    folder.write("site/index.html", "mine");
    let printed = folder.run("checker --size 8x8 --out site", 2);
    assert_holds(&printed.stderr, &["index.html", "no part of an earlier report"]);
    assert_eq!(folder.text("site/index.html"), "mine");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_a_progress_bar() {
    let folder = Folder::new();
    // util-linux's `script` gives the command a terminal, and copies what it shows.
    let mut script = std::process::Command::new("script");
    script.args(["-qec", "\"$HARNESS\" checker koch --size 8x8", "/dev/null"]);
    script.env("HARNESS", crate::support::HARNESS).env("TERM", "xterm");
    let shown = run(script.current_dir(folder.path("")), 0).stdout;
    assert_holds(&shown, &["Judging", "0/2 checker", "1/2 koch", "2 passed."]);
}
