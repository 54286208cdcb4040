//! `harness view`, in a real window.

pub mod desk;

use harness::Cause;
use harness::report::cause_color;
use image::{Rgb, RgbImage};

use self::desk::{Desk, eventually};
use crate::support::{Folder, assert_holds, run, scene_text};

const SIZE: (u32, u32) = (320, 180);

/// The vector that a command gives `key`.
fn vector(command: &str, key: &str) -> [f64; 3] {
    let (_, rest) = command.split_once(&format!("{key}=")).unwrap();
    serde_json::from_str(rest.split_inclusive(']').next().unwrap()).unwrap()
}

#[test]
fn keys_and_the_mouse_move_the_view_and_the_command_reproduces_it() {
    let (folder, name) = (Folder::new(), "it's $my scene.toml");
    folder.write(name, scene_text("checker"));
    let desk = Desk::open(&folder, 1, &[name, "--size=320x180", "--mode=gpu", "--time=-1.5"]);
    let (command, start) = desk.reproduced("gpu", "--size 320x180");
    assert!(!command.contains("--set"), "{command}");

    desk.send("keydown w sleep 0.2 keyup w");
    let (command, walked) = desk.reproduced("gpu", "camera.position");
    // The scene's camera is 4.2 from [0, 0.3, 0], and 18° above it.
    let (position @ [x, y, z], pitch) = (vector(&command, "camera.position"), 18_f64.to_radians());
    assert!(
        x == 0.0 && (y - 0.3 - 4.2 * pitch.sin()).abs() < 1e-5 && z < 4.2 * pitch.cos(),
        "{command}"
    );

    desk.send("mousemove 100 100 key Tab");
    eventually("a turn to the right", || {
        desk.send("mousemove_relative 40 0");
        (vector(&desk.command_where(|_| true), "camera.target")[0] > 0.1).then_some(())
    });
    desk.send("key Escape key 2");
    let (command, turned) = desk.reproduced("cpu", "camera.target");
    assert_eq!(vector(&command, "camera.position"), position);
    assert!(start != walked && walked != turned);

    desk.paste(&command);
    assert_eq!(folder.report()["scenes"][0]["verdict"], "pass");
    desk.close();
}

#[test]
fn each_mode_shows_the_frames_that_the_command_line_draws() {
    let folder = Folder::new();
    let desk = Desk::open(&folder, 1, &["checker", "--size=40x30"]);
    desk.send(&format!("key h windowsize {} 320 180", desk.window));
    let command = desk.command_where(|command| command.contains("--size 320x180"));
    let [cpu, gpu] = ["cpu", "gpu"].map(|side| desk.frame_of(&command, side));
    let shows = |what: &str, pixel: &dyn Fn(u32, [u8; 3], [u8; 3]) -> [u8; 3]| {
        let wanted =
            RgbImage::from_fn(SIZE.0, SIZE.1, |x, y| Rgb(pixel(x, cpu[(x, y)].0, gpu[(x, y)].0)));
        eventually(what, || (desk.screen(SIZE) == wanted).then_some(()));
    };
    shows("the split", &|x, cpu, gpu| if x < 160 { cpu } else { gpu });
    desk.send("mousemove 160 90 sleep 0.1 mousedown 1");
    eventually("the divider's move", || {
        desk.send("mousemove 41 90 mousemove 40 90");
        let screen = desk.screen(SIZE);
        let side = |x| if x < 40 { &cpu } else { &gpu };
        screen.enumerate_pixels().all(|(x, y, pixel)| *pixel == side(x)[(x, y)]).then_some(())
    });
    desk.send("mouseup 1 key 4");
    shows("the difference", &|_, cpu, gpu| {
        [0, 1, 2].map(|i| cpu[i].abs_diff(gpu[i]).saturating_mul(32))
    });

    desk.send("key 5");
    desk.paste(&command);
    let counts = folder.report()["scenes"][0]["pixels"].clone();
    assert_ne!(counts["rounding"], 0);
    let count = |color| desk.screen(SIZE).pixels().filter(|pixel| pixel.0 == color).count();
    let is_shown = |cause: Cause| {
        let [_, color @ ..] = cause_color(cause).to_be_bytes();
        counts[cause.name()] == count(color)
    };
    eventually("the causes", || Cause::all().all(is_shown).then_some(()));

    // At rest, the last pose covers the one before it.
    desk.send("key f");
    eventually("green lines", || (count([39, 255, 39]) > 100).then_some(()));
    desk.close();
}

#[test]
fn at_twice_the_scale_a_click_explains_its_pixel_and_the_wheel_zooms() {
    let folder = Folder::new();
    let desk =
        Desk::open(&folder, 2, &["koch", "--size=160x90", "--mode=cpu", "--set=settings.level=1"]);
    desk.reproduced("cpu", "--size 320x180");
    desk.send("mousemove 131 57 sleep 0.1 click 4");
    let (command, _) = desk.reproduced("cpu", "camera.position");
    let distance = vector(&command, "camera.position").iter().map(|it| it * it).sum::<f64>().sqrt();
    assert!(distance < 11.9 && !command.contains("camera.target"), "{command}");

    desk.send("click 1");
    let history =
        desk.paste(&format!("{} 131 57", command.replacen("harness diff", "harness explain", 1)));
    assert!(history.lines().count() > 10, "{history}");
    for line in history.lines() {
        assert_eq!(desk.stdout.with(line), line);
    }
    desk.close();
}

#[test]
fn a_slider_changes_the_scene_and_the_command() {
    let folder = Folder::new();
    let desk =
        Desk::open(&folder, 1, &["koch", "--size=200x300", "--mode=gpu", "--set=settings.level=1"]);
    let (_, before) = desk.reproduced("gpu", "settings.level=1");
    // Koch's only setting is the first row below the viewer's own controls.
    desk.send("mousemove 266 190 sleep 0.1 click 1");
    assert!(desk.reproduced("gpu", "settings.level=2").1 != before);
    desk.close();
}

#[test]
fn clicks_place_flatlands_target_and_camera() {
    let folder = Folder::new();
    let desk = Desk::open(&folder, 1, &["flatland", "--size=320x180", "--mode=cpu"]);
    desk.command_where(|_| true);
    desk.send("mousemove 200 30 sleep 0.1 click 1");
    desk.command_where(|command| command.contains("settings.look_at"));
    desk.send("mousemove 60 120 keydown ctrl sleep 0.1 click 1 keyup ctrl");
    let (command, _) = desk.reproduced("cpu", "settings.eye");
    // The plan has 133 rows for 8.4 units.
    assert_eq!(vector(&command, "settings.look_at"), [2.558, 0.0, -2.274]);
    assert_eq!(vector(&command, "settings.eye"), [-6.284, 0.0, 3.411]);
    desk.close();
}

#[test]
fn an_edit_reloads_and_a_broken_one_keeps_the_last_good_scene() {
    let folder = Folder::new();
    let scene =
        |color| format!("background = {color}\n{}", scene_text("koch").replace("background", "# "));
    folder.write("mine.toml", scene("[1, 0, 0]"));
    let desk = Desk::open(&folder, 1, &["mine.toml", "--size=320x180", "--set=settings.level=1"]);
    let corners = |top: [u8; 3], bottom: [u8; 3]| {
        let has_them = |screen: RgbImage| [screen[(2, 2)].0, screen[(2, 177)].0] == [top, bottom];
        eventually("the corners' colours", || has_them(desk.screen(SIZE)).then_some(()));
    };
    let (red, green, banner) = ([255, 0, 0], [0, 255, 0], [110, 25, 10]);
    corners(red, red);
    folder.write("mine.toml", scene("\"green\""));
    desk.stderr.with("mine.toml: line 1: background");
    corners(banner, red);
    folder.write("mine.toml", scene("[0, 1, 0]"));
    corners(green, green);
    desk.close();
}

#[test]
fn a_shader_reloads_unless_it_never_ends() {
    let folder = Folder::new();
    let save = |body: &str| {
        let head = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f";
        folder.write("effect.wgsl", format!("{head} {{\n{body}\n}}"));
    };
    save("return vec4f(1, 0, 0, 1);");
    let desk = Desk::open(&folder, 1, &["effect.wgsl", "--size=320x180"]);
    let shows = |color: [u8; 3]| {
        eventually("the colour", || (desk.screen(SIZE)[(2, 177)].0 == color).then_some(()));
    };
    shows([255, 0, 0]);
    save("while uv.x < 2.0 {} return vec4f(0, 0, 1, 1);");
    desk.stderr.with("effect.wgsl:2: this loop was stopped");
    shows([255, 0, 0]);
    save("return vec4f(0, 1, 0, 1);");
    shows([0, 255, 0]);
    desk.close();
}

#[test]
fn with_no_display_it_names_render() {
    let folder = Folder::new();
    let mut command = folder.command("view koch");
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(name);
    }
    assert_holds(&run(&mut command, 2).stderr, &["display", "harness render"]);
    for rate in ["0", "nan", "1001", "fast"] {
        assert_holds(
            &folder.run(&format!("view koch --fps {rate}"), 2).stderr,
            &["1 to 1000", "uncapped"],
        );
    }
}
