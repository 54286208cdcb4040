//! `harness diff --baseline`.

use std::fs;

use crate::support::{Folder, assert_holds, run, scene_text};

const OPTIONS: &str = "--size 16x9 --profile spec --baseline base";

fn with_scenes(names: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    names.iter().for_each(|(path, scene)| folder.write(path, scene_text(scene)));
    folder
}

#[test]
fn a_change_that_both_renderers_draw_fails_until_it_is_blessed() {
    for target in ["", "--set target.float16=true"] {
        let folder = with_scenes(&[("mine.toml", "checker")]);
        let line = format!("mine.toml {OPTIONS} {target}");
        assert_holds(&folder.run(&format!("{line} --bless"), 0).stdout, &["stored"]);
        assert_holds(&folder.run(&line, 0).stdout, &["same"]);

        folder.write("mine.toml", scene_text("koch"));
        let printed = folder.run(&line, 1);
        assert_holds(
            &printed.stdout,
            &["differs from the baseline base", "--baseline base --bless"],
        );
        let scene = &folder.report()["scenes"][0];
        assert_eq!([&scene["verdict"], &scene["baseline"]["state"]], ["fail", "changed"]);
        assert_eq!(scene["pixels"]["unexplained"], 0);

        folder.run(&format!("{line} --bless"), 0);
        folder.run(&line, 0);
    }
}

#[test]
fn one_code_of_alpha_in_one_pixel_fails() {
    let folder = Folder::new();
    folder.run(&format!("checker {OPTIONS} --bless"), 0);
    let mut stored = folder.picture("base/checker.16x9.png");
    stored[(3, 7)].0[3] -= 1;
    stored.save(folder.path("base/checker.16x9.png")).unwrap();
    let printed = folder.run(&format!("checker {OPTIONS}"), 1);
    assert_holds(&printed.stdout, &["in 1 of its pixels", "(3, 7)"]);
}

#[test]
fn a_missing_baseline_is_an_error_and_nothing_is_stored() {
    let folder = Folder::new();
    let printed = folder.run(&format!("checker {OPTIONS}"), 2);
    assert_holds(&printed.stderr, &["no baseline base", "checker.16x9.png", "--bless"]);
    assert!(!folder.path("base").exists());

    folder.run(&format!("checker {OPTIONS} --bless"), 0);
    let other_size = OPTIONS.replace("16x9", "9x16");
    for options in
        [other_size, format!("{OPTIONS} --time 1"), format!("{OPTIONS} --set ambient=[0,0,0]")]
    {
        let printed = folder.run(&format!("checker {options}"), 2);
        assert_holds(&printed.stderr, &["only checker.16x9.png"]);
    }
    assert_eq!(folder.names("base"), ["checker.16x9.png"]);
    assert_holds(&folder.run("checker --bless", 2).stderr, &["--baseline"]);
}

#[test]
fn a_broken_baseline_is_an_error_that_blessing_mends() {
    let folder = Folder::new();
    folder.write("base/checker.16x9.png", "version https://git-lfs.github.com/spec/v1");
    assert_holds(&folder.run(&format!("checker {OPTIONS}"), 2).stderr, &["cannot read base"]);
    folder.run(&format!("checker {OPTIONS} --bless"), 0);
    folder.run(&format!("checker {OPTIONS}"), 0);
}

#[test]
fn blessing_leaves_all_else_in_the_folder() {
    let folder = Folder::new();
    folder.write("base/notes.txt", "mine");
    folder.run(&format!("checker koch {OPTIONS} --bless"), 0);
    folder.run(&format!("checker {OPTIONS} --time 0.5 --bless"), 0);
    let names = ["checker.16x9.0.5s.png", "checker.16x9.png", "koch.16x9.png", "notes.txt"];
    assert_eq!(folder.names("base"), names);
    folder.run(&format!("checker koch {OPTIONS}"), 0);
}

#[test]
fn scenes_of_one_stem_are_apart_however_their_paths_are_spelt() {
    let folder = with_scenes(&[("p/a/koch.toml", "checker"), ("p/b/koch.toml", "edges")]);
    let run_in = |place, line: &str| run(folder.command(line).current_dir(folder.path(place)), 0);
    run_in("p", &format!("koch a/koch.toml b/koch.toml {OPTIONS} --bless"));
    assert_eq!(folder.names("p/base").len(), 3);

    fs::rename(folder.path("p"), folder.path("moved")).unwrap();
    run_in(
        "moved/a",
        &format!("koch ./koch.toml ../b/koch.toml {}", OPTIONS.replace(" base", " ../base")),
    );
}
