//! `harness export`.

use std::fs;

use crate::support::{Folder, assert_holds, scene_text};

#[track_caller]
fn frame(folder: &Folder, scene_and_options: &str) -> Vec<u8> {
    folder.run(&format!("render {scene_and_options} --size 96x54 --time 1.5 -o frame.png"), 0);
    folder.bytes("frame.png")
}

/// A scene of two squares, with a picture on each.
fn two_pictures(left: &str, right: &str) -> String {
    format!(
        r#"
        version = 1
        settings.picture = '{right}'
        textures.left = {{ type = "image", file = '{left}' }}
        textures.right = {{ type = "image", file = "$picture" }}
        meshes.cube.type = "cube"
        materials.left = {{ type = "unlit", color_map.texture = "left" }}
        materials.right = {{ type = "unlit", color_map.texture = "right" }}
        nodes.left = {{ mesh = "cube", material = "left", translation = [-1, 0, 0] }}
        nodes.right = {{ mesh = "cube", material = "right", translation = [1, 0, 0] }}
        "#
    )
}

#[test]
fn every_built_in_scene_loads_again_to_the_same_frame() {
    for assets::BuiltIn { name, text } in assets::BUILT_IN {
        let folder = Folder::new();
        let printed = folder.run_without_adapter(&format!("export {name} -o out"), 0);
        let file = printed.stdout.trim();
        assert_eq!(folder.text(file), *text);
        assert!(frame(&folder, file) == frame(&folder, name), "{name}");
    }
}

#[test]
fn the_earths_maps_come_with_their_credits() {
    let folder = Folder::new();
    folder.run("export earth -o out", 0);
    let (credits, mut names) = (folder.text("out/earth/CREDITS.md"), folder.names("out/earth"));
    names.retain(|name| name != "CREDITS.md");
    assert_eq!(names.len(), 5);
    assert!(names.iter().all(|name| credits.contains(name)) && credits.contains("NASA"));
}

#[test]
fn settings_are_written_into_the_file_among_its_comments() {
    let (folder, settings) = (Folder::new(), "--set settings.level=1 --set camera.position.0=0.7");
    folder.run(&format!("export koch {settings} -o out"), 0);
    assert!(frame(&folder, "out/koch.toml") == frame(&folder, &format!("koch {settings}")));
    assert!(frame(&folder, "out/koch.toml") != frame(&folder, "koch"));

    let text = folder.text("out/koch.toml");
    assert_eq!(
        text.lines().zip(scene_text("koch").lines()).filter(|(new, old)| new != old).count(),
        2
    );
}

#[test]
fn files_from_anywhere_are_copied_into_the_folder() {
    let folder = Folder::new();
    for (place, color) in [("one/maps", [255, 0, 0]), ("two/maps", [0, 0, 255])] {
        folder.write(&format!("{place}/CREDITS.md"), place);
        let picture = image::RgbImage::from_pixel(2, 2, color.into());
        picture.save(folder.path(&format!("{place}/paint.png"))).unwrap();
    }
    let absolute = folder.path("two/maps/paint.png");
    folder.write(
        "one/scenes/mine.toml",
        two_pictures("../maps/paint.png", absolute.to_str().unwrap()),
    );
    let original = frame(&folder, "one/scenes/mine.toml");

    folder.run("export one/scenes/mine.toml -o out", 0);
    for source in ["one", "two"] {
        fs::remove_dir_all(folder.path(source)).unwrap();
    }
    fs::rename(folder.path("out"), folder.path("moved")).unwrap();
    assert!(frame(&folder, "moved/mine.toml") == original);
    assert_eq!(folder.text("moved/maps/CREDITS.md"), "one/maps");
    assert_eq!(folder.text("moved/maps-2/CREDITS.md"), "two/maps");
}

#[test]
fn its_own_files_are_replaced_until_they_are_edited() {
    let folder = Folder::new();
    folder.run("export checker -o out", 0);
    folder.run("export checker -o out --set description=second", 0);
    let edited = folder.text("out/checker.toml") + "# Mine.\n";
    assert_holds(&edited, &["description = \"second\""]);

    folder.write("out/checker.toml", &edited);
    assert_holds(&folder.run("export checker -o out", 2).stderr, &["checker.toml is in the way"]);
    assert_eq!(folder.text("out/checker.toml"), edited);
}

#[test]
fn a_file_in_the_way_stops_it_before_anything_is_written() {
    let folder = Folder::new();
    folder.write("out/checker.toml", "mine");
    assert_holds(&folder.run("export checker --baked -o out", 2).stderr, &["in the way"]);
    assert_eq!(folder.names("out"), ["checker.toml"]);
    assert_eq!(folder.text("out/checker.toml"), "mine");
}

#[test]
fn a_scene_is_never_changed_by_its_own_export() {
    let folder = Folder::new();
    folder.write("mine.toml", scene_text("checker"));
    folder.run("export mine.toml --baked -o .", 0);
    folder.run("export mine.toml --set description=other -o .", 2);
    assert_eq!(folder.text("mine.toml"), scene_text("checker"));
}

#[test]
fn a_bad_scene_exits_2_and_makes_no_folder() {
    let folder = Folder::new();
    folder.run("export nowhere -o out", 2);
    folder.run("export checker --set camera.colour=1 -o out", 2);
    assert!(folder.names("").is_empty());
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_only_whole_files() {
    use std::os::unix::process::ExitStatusExt;
    let folder = Folder::new();
    let mesh = serde_json::json!({ "primitives": [{ "attributes": { "POSITION": 0 } }] });
    let nodes = Vec::from_iter((0..1_000).map(|index| serde_json::json!({ "mesh": index })));
    let many = crate::gltf_file::Gltf::triangle().without("", "scenes").set("nodes", nodes);
    folder.write("m.glb", many.set("meshes", vec![mesh; 1_000]).glb());
    // Most of an export's time goes on drafts, so one of a few interrupts is sure to meet one.
    for round in 0..5 {
        let mut export =
            folder.command(&format!("export m.glb --baked -o {round}")).spawn().unwrap();
        let meshes = format!("{round}/m-baked/meshes");
        while !folder.path(&meshes).exists() && export.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        let kill = format!("kill -INT {}", export.id());
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(export.wait().unwrap().signal(), Some(2));
        for mesh in folder.names(&meshes) {
            let names = folder.names(&format!("{meshes}/{mesh}"));
            assert!(names.iter().all(|name| name.ends_with("32")), "{names:?}");
        }
    }
}
