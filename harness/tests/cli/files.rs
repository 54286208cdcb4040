//! Users' own models and folders.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::gltf_file::{Gltf, PRIMITIVE, png, row};
use crate::support::{Folder, HARNESS, assert_holds, run, scene_text};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

#[test]
fn a_folder_is_judged_file_by_file_and_a_bad_one_is_a_row() {
    let (folder, good) =
        (Folder::new(), Gltf::square().set("extensionsUsed", ["KHR_materials_sheen"]).glb());
    folder.write("models/a cut.glb", &good[..100]);
    folder.write("models/b.glb", good);
    folder.write("models/more/c.obj", TRIANGLE);
    folder.write("empty/notes.txt", "");
    let printed = folder.run("models empty --size 32x32", 2);
    let report = folder.report();
    let rows = report["scenes"].as_array().unwrap().iter();
    let rows: Vec<_> = rows
        .map(|row| format!("{} {}", row["name"], row["verdict"]).replace(['"', '\\'], ""))
        .collect();
    assert_eq!(
        rows,
        ["models/a cut.glb error", "models/b.glb pass", "models/more/c.obj pass", "empty error"]
    );
    let lines: Vec<_> = printed.stderr.lines().collect();
    assert_eq!(lines.len(), 3, "{lines:?}");
    assert_holds(lines[0], &["error: models/a cut.glb: it is truncated: it has 100 bytes of"]);
    assert_eq!(lines[1], "warning: models/b.glb: the extension KHR_materials_sheen is ignored");
    assert_holds(lines[2], &["error: empty: there is nothing to draw"]);
}

#[test]
fn a_thumbnail_needs_no_adapter_and_a_bad_model_leaves_none() {
    let folder = Folder::new();
    folder.write("good.obj", TRIANGLE);
    folder.write("bad.obj", TRIANGLE.replace("2 3", "2 9"));
    folder.run_without_adapter("render good.obj --on cpu --size 40x40 -o good.png", 0);
    let picture = folder.picture("good.png");
    assert!(picture[(10, 30)][0] > 180 && picture[(30, 10)][0] < 90);
    let printed = folder.run_without_adapter("render bad.obj -o bad.png", 2);
    assert_eq!(
        printed.stderr,
        "error: bad.obj: line 4: index 9 is out of range: 3 positions come before it: `f 1 2 9`\n"
    );
    assert_eq!(folder.names(""), ["bad.obj", "good.obj", "good.png"]);
}

#[test]
fn a_scene_that_shows_only_its_background_does_not_pass() {
    let folder = Folder::new();
    folder.write("m.glb", Gltf::triangle().glb());
    let printed = folder.run("m.glb --size 32x32 --set camera.yaw_degrees=180", 2);
    assert_holds(&printed.stderr, &["m.glb: there is nothing to draw", "facing away"]);
    folder.run("m.glb --size 1x1 --set nodes.model.translation=[-0.5,0,0]", 0);
}

#[test]
fn a_users_own_map_replaces_a_built_in_one_of_the_same_path() {
    let folder = Folder::new();
    folder.write("earth/day.jpg", png(&row(&[[255, 0, 0, 255]])));
    folder.run("render earth-tbn --size 32x32 --set textures.day=earth/day.jpg -o red.png", 0);
    assert!(folder.picture("red.png").pixels().any(|pixel| pixel[0] > 200 && pixel[1] < 80));
}

#[test]
fn a_picture_never_replaces_a_file_that_the_scene_is_made_from() {
    let (folder, texture) = (Folder::new(), png(&row(&[[255; 4]])));
    folder.write(
        "m/house.obj",
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1",
    );
    folder.write("m/a.mtl", "newmtl a\nmap_Kd house.png");
    folder.write("m/house.png", &texture);
    for scene in ["m/house.obj", "checker --set textures.board=m/house.png"] {
        let printed = folder.run(&format!("render {scene} -o ./m/../m/house.png"), 2);
        assert_holds(
            &printed.stderr,
            &["cannot write ./m/../m/house.png", "is made from that file"],
        );
    }
    assert_eq!(folder.bytes("m/house.png"), texture);
}

#[test]
fn nor_one_that_it_names_and_this_run_does_not_read() {
    let folder = Folder::new();
    folder.write("m.obj", format!("mtllib a.mtl\nusemtl a\n{TRIANGLE}"));
    folder
        .write("a.mtl", "newmtl a\nmap_Ks shine.png\nnewmtl b\nmap_Kd -s 2 2 C:\\art\\Unused.png");
    folder.write("m.glb", Gltf::triangle().set("images.0.uri", "spare%201.png").glb());
    folder.write(
        "s.toml",
        "version = 1\nsky = 's'\nmaterials.s = { type = 'sky', color_map.texture = 't' }\n\
                            textures.t = { type = 'image', file = 'sky.png' }",
    );
    folder.write("other.png", png(&row(&[[255; 4]])));
    let cases = [
        ("m.obj", "shine.png"),
        ("m.obj", "unused.png"),
        ("m.obj --set models.model.materials=false", "unused.png"),
        ("m.glb", "spare 1.png"),
        ("s.toml --set textures.t=other.png", "sky.png"),
    ];
    for (scene, name) in cases {
        folder.write(name, "mine");
        let printed = run(folder.command(&format!("render {scene} -o")).arg(name), 2);
        assert_holds(&printed.stderr, &["is made from that file"]);
        assert_eq!(folder.text(name), "mine");
    }
}

#[test]
#[cfg(unix)]
fn a_replaced_file_keeps_its_mode_and_its_link_and_a_read_only_one_stays() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let set_mode =
        |mode| fs::set_permissions(folder.path("in/a.png"), PermissionsExt::from_mode(mode));
    fs::create_dir(folder.path("in")).unwrap();
    symlink("a.png", folder.path("in/link.png")).unwrap();
    folder.run("render checker --size 2x2 -o in/link.png", 0);
    set_mode(0o600).unwrap();
    folder.run("render checker --size 3x3 -o in/link.png", 0);
    assert!(folder.path("in/link.png").is_symlink());
    assert_eq!(folder.path("in/a.png").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    set_mode(0o444).unwrap();
    let printed = folder.run("render checker --size 4x4 -o in/a.png", 2);
    assert_holds(&printed.stderr, &["cannot write in/a.png: it is read-only"]);
    assert_eq!((folder.picture("in/a.png").width(), folder.names("in").len()), (3, 2));
}

#[test]
#[cfg(target_os = "linux")]
fn names_need_not_be_utf_8() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    let write = |name: &[u8], contents: &[u8]| {
        let path = folder.path("m").join(std::ffi::OsStr::from_bytes(name));
        fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(path, contents))
            .unwrap();
    };
    write(b"\xfc/caf\xe8.obj", b"v 0 0 0");
    write(b"\xfc/caf\xe9.obj", &[b"mtllib caf\xe9.mtl\nusemtl a\n", TRIANGLE.as_bytes()].concat());
    write(b"\xfc/caf\xe9.mtl", b"newmtl a\nKd 1 0 0");
    let printed = folder.run("m --size 16x16", 2);
    assert_eq!(
        printed.stderr,
        "error: m/%FC/caf%E8.obj: there is nothing to draw: it has no faces\n"
    );
    assert_eq!(folder.report()["scenes"][1]["verdict"], "pass");
    folder.run("export m/%FC/caf%E9.obj -o out", 0);
    folder.run("render out/caf%E9.toml --size 40x40 -o red.png", 0);
    assert!(matches!(folder.picture("red.png")[(10, 30)].0, [180..=255, 0..90, ..]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_small_file_that_would_unpack_to_gigabytes_is_refused_within_256_mib() {
    let folder = Folder::new();
    let read = |name: &str| {
        fs::read(format!("{}/../assets/tests/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let mut draco = Gltf::from_glb(&read("ring_draco_sequential.glb"));
    let indices = format!("accessors.{}.count", draco.at(PRIMITIVE)["indices"]);
    folder.write("draco.glb", draco.clone().set(&indices, 270_000_000).glb());
    // The same, where only the stream says so. After 11 bytes come its faces, its vertices and its method.
    let counts = [0x80, 0x80, 0x80, 0x20];
    let start = draco.bytes.windows(5).position(|bytes| bytes == b"DRACO").unwrap();
    draco.bytes[start + 11..][..9].copy_from_slice(&[&counts[..], &counts, &[0]].concat());
    folder.write("stream.glb", draco.glb());
    let count = "bufferViews.1.extensions.KHR_meshopt_compression.count";
    folder.write(
        "meshopt.glb",
        Gltf::from_glb(&read("ring_meshopt_khr.glb")).set(count, 80_000_000).glb(),
    );
    // A whole lossless WebP of 16383x16383: five codes of one symbol each, so that a pixel takes no bits.
    folder.write("a.webp", b"RIFF\x14\0\0\0WEBPVP8L\x08\0\0\0\x2f\xfe\xbf\xff\x1f\x88\x88\x08");
    let webp = Gltf::square().map("emissiveTexture", &row(&[[0; 4]]));
    folder.write("webp.glb", webp.set("images.0", json!({ "uri": "a.webp" })).glb());
    let cases = [
        ("draco.glb", "would unpack to 1029 MiB"),
        ("stream.glb", "201326592 symbols"),
        ("meshopt.glb", "would unpack to"),
        ("webp.glb", "would unpack to 1023 MiB"),
        ("checker --set textures.board=a.webp", "28 bytes would unpack to 1023 MiB"),
    ];
    for (scene, expected) in cases {
        let line = format!("ulimit -d 262144 && exec \"$0\" render {scene} --threads 2 -o a.png");
        let printed =
            run(Command::new("sh").args(["-c", &line, HARNESS]).current_dir(folder.path("")), 2);
        assert_holds(&printed.stderr, &[expected]);
    }
}

#[test]
fn a_typo_in_a_command_a_name_or_a_path_is_pointed_out() {
    let folder = Folder::new();
    folder.write("in/s.toml", scene_text("checker"));
    let cases = [
        ("--size 8x8 rendr earth", "Did you mean `render`?"),
        (
            "render in/s.toml -o a.png --set textures.bord=a.png",
            "textures.bord: there is no such entry, only [\"board\"]",
        ),
        (
            "render in/s.toml -o a.png --set nodes.flor.order=2",
            "nodes.flor: there is no such entry",
        ),
        ("render in/s.toml -o a.png --set textures.board=b.png", ", at in/b.png"),
    ];
    for (line, expected) in cases {
        assert_holds(&folder.run(line, 2).stderr, &[expected]);
    }
    assert_eq!(folder.names(""), ["in"]);
}

#[test]
#[cfg(unix)]
fn a_pipe_is_not_read() {
    let folder = Folder::new();
    run(Command::new("mkfifo").arg(folder.path("m.glb")), 0);
    assert_eq!(folder.run("render m.glb -o m.png", 2).stderr, "error: m.glb: not a regular file\n");
}

#[test]
#[cfg(target_os = "linux")]
fn ten_million_triangles_under_a_large_texture_render_within_2_gib() {
    let folder = Folder::new();
    folder.write("hills.glb", Gltf::hills(10_000_000, 8192).glb());
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -d 2097152 && exec \"$0\" render hills.glb --threads 2 -o hills.png",
        HARNESS,
    ]);
    run(shell.current_dir(folder.path("")), 0);
    let picture = folder.picture("hills.png");
    assert!(picture.pixels().filter(|&&pixel| pixel != picture[(0, 0)]).count() > 1280 * 720 / 5);
}

#[test]
#[cfg(target_os = "linux")]
fn colour_follows_the_terminal_and_no_color() {
    let folder = Folder::new();
    for line in ["--help", "checker missing.glb --size 8x8"] {
        let has_colour = |no_color: &str| {
            let mut script = Command::new("script");
            script
                .args(["-qc", &format!("\"$HARNESS\" {line}"), "/dev/null"])
                .current_dir(folder.path(""));
            script.env("HARNESS", HARNESS).env("TERM", "xterm").env("NO_COLOR", no_color);
            let shown = run(script.env_remove("CLICOLOR_FORCE"), 0).stdout;
            shown.contains("\x1b[1m") || shown.contains("\x1b[32m")
        };
        assert_eq!([has_colour(""), has_colour("1")], [true, false], "{line}");
        let piped = folder.command(line).output().unwrap();
        assert!(![piped.stdout, piped.stderr].concat().contains(&0x1b));
    }
}

#[test]
fn depth_in_f32_is_judged_or_else_the_adapter_is_said_to_lack_it() {
    let folder = Folder::new();
    let depth = image::Rgb32FImage::from_fn(8, 8, |x, y| [0.1 + (x * y) as f32 / 70.0; 3].into());
    depth.save(folder.path("depth.exr")).unwrap();
    let line = "checker --size 32x32 --set textures.board={type='image',file='depth.exr'}";
    let features = gpurender::Gpu::open(None).unwrap().device.features();
    let can_filter = features.contains(gpurender::wgpu::Features::FLOAT32_FILTERABLE);
    let printed = folder.run(line, if can_filter { 0 } else { 2 });
    assert_eq!(printed.stderr.contains("textures.board: it holds 32-bit floats"), !can_filter);
}
