//! Every built-in scene passes on the adapter, as it is and with each change that the gallery lists.

use assets::{BUILT_IN, Scene};
use harness::{Cpu, Shot};
use texmath::glam::UVec2;

use crate::support::{ADAPTER, Picture, settings};

const GALLERY: &str = include_str!("../../../docs/scenes.md");
const SIZE: [u32; 2] = [213, 120];
const SECONDS: f64 = 1.5;

/// The name of each setting in a scene's table in the gallery, and the values under "Try".
fn documented(scene: &str) -> Vec<(&'static str, Vec<&'static str>)> {
    let section = GALLERY.split("\n## ").find(|section| section.lines().next() == Some(scene));
    let rows = section
        .unwrap_or_else(|| panic!("{scene} is not in the gallery"))
        .lines()
        .filter(|line| line.starts_with("| `"));
    let code = |cell: &'static str| cell.split('`').skip(1).step_by(2).collect::<Vec<_>>();
    rows.map(|row| row.split('|').collect::<Vec<_>>())
        .map(|cells| (code(cells[1])[0], code(cells[3])))
        .collect()
}

/// What is wrong with the adapter's frame, if anything, and the CPU's.
fn judge(scene: &Scene, size: [u32; 2]) -> (Option<String>, cpuraster::Frame) {
    let shot = Shot::new(scene, UVec2::from(size), SECONDS).unwrap();
    let verdict = Cpu::default().judge(&shot, shot.on_gpu(&ADAPTER.0).unwrap(), &ADAPTER.1);
    ((!verdict.passes()).then(|| verdict.to_string()), verdict.reference)
}

#[test]
fn the_gallery_lists_every_setting() {
    for scene in BUILT_IN {
        let table = scene.text.split("[settings]\n").nth(1).unwrap().split("\n\n").next().unwrap();
        let lines = table.lines().filter(|line| line.starts_with(char::is_alphabetic));
        let in_file: Vec<_> = lines.map(|line| line.split(" = ").next().unwrap()).collect();
        let listed: Vec<_> = documented(scene.name).into_iter().map(|(name, _)| name).collect();
        assert_eq!(listed, in_file, "{}", scene.name);
    }
}

#[test]
fn every_scene_passes() {
    let failures = BUILT_IN.iter().flat_map(|built_in| {
        let scene = Scene::load(built_in.name, &[]).unwrap();
        [SIZE, [1, 1]]
            .map(|size| Some(format!("{} at {size:?}: {}", built_in.name, judge(&scene, size).0?)))
    });
    assert_eq!(failures.flatten().collect::<Vec<_>>(), [""; 0]);
}

/// Each change to the scenes from `first` on, in steps of two, must pass, and show by more than rounding.
fn check_settings(first: usize) {
    let mut failures = Vec::new();
    for name in BUILT_IN.iter().skip(first).step_by(2).map(|scene| scene.name) {
        let unchanged = Picture::new(&Scene::load(name, &[]).unwrap(), SIZE, SECONDS).frame;
        for (key, values) in documented(name) {
            assert!(!values.is_empty(), "{name}: {key} has no value to try");
            for change in values.iter().map(|value| format!("settings.{key}={value}")) {
                let (failure, frame) =
                    judge(&Scene::load(name, &settings(&[&change])).unwrap(), SIZE);
                let shows =
                    frame.bytes().iter().zip(unchanged.bytes()).any(|(a, b)| a.abs_diff(*b) > 1);
                // On a plane or a fine sphere, the tangent frames agree.
                let should_show = key != "frame";
                let failure =
                    failure.or((shows != should_show).then(|| format!("it shows: {shows}")));
                failures.extend(failure.map(|failure| format!("{name} --set {change}: {failure}")));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_setting_of_the_even_scenes_shows_and_passes() {
    check_settings(0);
}

#[test]
fn every_setting_of_the_odd_scenes_shows_and_passes() {
    check_settings(1);
}
