//! A viewer on an X server of its own. It needs `Xvfb` and `xdotool`.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};

use crate::support::{Folder, run};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Desk<'a> {
    folder: &'a Folder,
    display: String,
    pub window: String,
    pub stdout: Lines,
    pub stderr: Lines,
    viewer: Process,
    _server: Process,
}

struct Process(Child);

pub struct Lines(Receiver<String>);

impl<'a> Desk<'a> {
    /// Starts `harness view` with these arguments and its time standing still.
    pub fn open(folder: &'a Folder, scale: u32, arguments: &[&str]) -> Self {
        Self::start(folder, scale, &[&["--paused", "--fps=20"], arguments].concat())
    }

    /// Starts `harness view` with just these arguments, in a window at the screen's top left.
    pub fn start(folder: &'a Folder, scale: u32, arguments: &[&str]) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(
            "-displayfd 1 -nocursor -noreset -nolisten tcp -screen 0 1280x720x24 -fbdir".split(' '),
        );
        let mut server = Process::spawn(server.arg(folder.path("")));
        let display = format!(":{}", Lines::of(server.0.stdout.take()).with(""));

        let mut viewer = folder.command("view");
        viewer.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        let mut viewer = Process::spawn(viewer.env_remove("WAYLAND_DISPLAY").args(arguments));
        let (stdout, stderr) =
            (Lines::of(viewer.0.stdout.take()), Lines::of(viewer.0.stderr.take()));
        let window = String::new();
        let mut desk = Self { folder, display, window, stdout, stderr, viewer, _server: server };
        desk.window = eventually("a window", || {
            let status = desk.viewer.0.try_wait().unwrap();
            assert_eq!(status, None, "{:?}", desk.stderr.0.iter().collect::<Vec<_>>());
            let found = desk.xdotool("search --onlyvisible --name frames/s").output().unwrap();
            String::from_utf8(found.stdout).unwrap().lines().next().map(String::from)
        });
        desk.send(&format!("windowfocus --sync {}", desk.window));
        desk
    }

    /// Runs xdotool's commands.
    pub fn send(&self, commands: &str) {
        run(&mut self.xdotool(commands), 0);
    }

    /// Presses C until it prints a command that is `wanted`.
    #[track_caller]
    pub fn command_where(&self, wanted: impl Fn(&str) -> bool) -> String {
        eventually("the wanted command", || {
            self.send("key c");
            let printed = std::iter::from_fn(|| self.stdout.0.recv_timeout(PATIENCE / 600).ok());
            printed.filter(|line| line.contains("harness diff")).last().filter(|line| wanted(line))
        })
    }

    /// Waits until the command holds `part`, and draws on this `side` exactly what is on the screen.
    #[track_caller]
    pub fn reproduced(&self, side: &str, part: &str) -> (String, RgbImage) {
        eventually("the command's frame on the screen", || {
            let command = self.command_where(|command| command.contains(part));
            let frame = self.frame_of(&command, side);
            (self.screen(frame.dimensions()) == frame).then_some((command, frame))
        })
    }

    /// What `harness render` draws with the arguments of a printed command.
    pub fn frame_of(&self, command: &str, side: &str) -> RgbImage {
        let render = format!("harness render --on {side} -o frame.png");
        self.paste(&command.replacen("harness diff", &render, 1));
        image::open(self.folder.path("frame.png")).unwrap().into_rgb8()
    }

    /// Gives a shell a command that must succeed, and returns what it printed.
    pub fn paste(&self, command: &str) -> String {
        self.folder.paste(command, 0).stdout
    }

    /// The screen's top left corner. Xvfb keeps it as an XWD file, whose header is big-endian words.
    pub fn screen(&self, (width, height): (u32, u32)) -> RgbImage {
        let file = self.folder.bytes("Xvfb_screen0");
        let word = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]);
        let (header_bytes, row_bytes, colors) = (word(0), word(12), word(19));
        RgbImage::from_fn(width, height, |x, y| {
            let start = (header_bytes + 12 * colors + y * row_bytes + 4 * x) as usize;
            Rgb([file[start + 2], file[start + 1], file[start]])
        })
    }

    /// Quits as a user does.
    pub fn close(mut self) {
        self.send("key ctrl+q");
        assert!(eventually("the exit", || self.viewer.0.try_wait().unwrap()).success());
    }

    fn xdotool(&self, commands: &str) -> Command {
        let mut command = Command::new("xdotool");
        command.env("DISPLAY", &self.display).args(commands.split(' '));
        command
    }
}

impl Process {
    fn spawn(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        Self(child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")))
    }
}

impl Drop for Process {
    /// Asks, and does not force, so that the server removes its socket.
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
            let _ = self.0.wait();
        }
    }
}

impl Lines {
    fn of(stream: Option<impl Read + Send + 'static>) -> Self {
        let (sender, receiver) = mpsc::channel();
        let lines = BufReader::new(stream.unwrap()).lines();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).all(|line| sender.send(line).is_ok())
        });
        Self(receiver)
    }

    /// The next line that holds `part`.
    #[track_caller]
    pub fn with(&self, part: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.0.recv_timeout(PATIENCE).ok());
        lines.find(|line| line.contains(part)).unwrap_or_else(|| panic!("no line holds {part:?}"))
    }
}

#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
