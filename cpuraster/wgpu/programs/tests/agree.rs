//! Each program draws on cpuraster, with no driver to be found, what it draws on lavapipe.
//! The pictures are left in `target/tmp`.

use std::io::{BufRead, BufReader};
use std::iter::zip;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbaImage;

fn temporary(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn program(adapter: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_programs"));
    if adapter == "cpuraster" {
        command.envs(
            ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, temporary("no driver"))),
        );
    }
    command.arg(adapter);
    command
}

fn picture(name: &str, adapter: &str) -> RgbaImage {
    let file = temporary(&format!("{name}-{adapter}.png"));
    assert!(program(adapter).arg(name).arg(&file).status().unwrap().success());
    image::open(file).unwrap().into_rgba8()
}

/// Two layers are blended at some pixels, and each may be rounded either way.
const MAX_STEPS: u8 = 2;

/// All but so many `outliers` among the pixels must be near lavapipe's.
fn agrees(name: &str, outliers: usize) {
    let (ours, theirs) = (picture(name, "cpuraster"), picture(name, "vulkan"));
    let changes = zip(ours.pixels(), ours.pixels().skip(1)).filter(|(left, right)| left != right);
    assert!(changes.count() > 1000, "the picture is nearly blank");
    assert_eq!(ours.dimensions(), theirs.dimensions());
    let far = zip(ours.enumerate_pixels(), theirs.pixels()).filter(|((.., ours), theirs)| {
        zip(ours.0, theirs.0).any(|(ours, theirs)| ours.abs_diff(theirs) > MAX_STEPS)
    });
    let far = Vec::from_iter(far);
    assert!(far.len() <= outliers, "{} pixels differ. The first is {:?}", far.len(), far[0]);
}

/// Lavapipe 22 covers a wrong sample in 3 pixels, where 26 agrees.
#[test]
fn egui_agrees_when_it_multisamples() {
    agrees("egui", 3);
}

#[test]
fn egui_agrees_through_kittest() {
    agrees("kittest", 0);
}

#[test]
fn glyphon_agrees() {
    agrees("glyphon", 0);
}

/// Its weights come from a table, which lavapipe filters in 8 bits. That moves 84 pixels.
#[test]
fn smaa_agrees() {
    agrees("smaa", 100);
}

#[test]
fn vello_agrees() {
    agrees("vello", 0);
}

/// Rounding decides the samples on its edges. Lavapipe 22 and 26 differ from each other in 698 pixels.
#[test]
fn vello_agrees_when_it_multisamples() {
    agrees("vello-msaa", 800);
}

/// A process that ends with the test.
struct Process(Child);

impl Process {
    /// Waits for the first line that it prints.
    fn start(command: &mut Command) -> (Self, String) {
        let mut process = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        let line = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next();
        (process, line.expect("the process has ended").unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn a_window_shows_what_is_presented() {
    let expected = picture("triangles", "cpuraster");
    let screen = format!("{}x{}x24", expected.width(), expected.height());
    let mut server = Command::new("Xvfb");
    server.args([
        "-displayfd",
        "1",
        "-nocursor",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        &screen,
        "-fbdir",
    ]);
    let (_server, display) = Process::start(server.arg(temporary("")));
    let _window =
        Process::start(program("cpuraster").arg("window").env("DISPLAY", format!(":{display}")));

    let is_shown = || {
        // The server's file ends with the screen's pixels, in BGR and a spare byte.
        let file = std::fs::read(temporary("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - expected.len()..].as_chunks().0;
        pixels
            .iter()
            .zip(expected.pixels())
            .all(|(&[b, g, r, _], expected)| [r, g, b] == expected.0[..3])
    };
    let deadline = Instant::now() + Duration::from_secs(30);
    while !is_shown() {
        assert!(Instant::now() < deadline, "the screen does not show the triangles");
        std::thread::sleep(Duration::from_millis(50));
    }
}
