//! What each key does. Keys go by their place, so WASD is a block on any layout.

use winit::keyboard::KeyCode;

use super::picture::Mode;
use super::session::Action;
use super::simulation::Motion;

pub const HELP: [(&str, &str); 18] = [
    ("1 to 5", "Choose the mode"),
    ("W A S D", "Walk; Shift runs"),
    ("Space", "Jump"),
    ("E, Q", "Rise, sink"),
    ("Drag", "Look around, or orbit"),
    ("Wheel", "Zoom, in orbit"),
    ("Tab", "Capture or free the pointer"),
    ("Esc", "Free the pointer"),
    ("Click", "Explain the pixel"),
    ("Click in a minimap", "Place the target"),
    ("  with Ctrl", "Place the camera"),
    ("C", "Print the diff command"),
    ("O", "Orbit or walk"),
    ("R", "Reset the camera"),
    ("P", "Pause"),
    ("F", "Draw the last two updates"),
    ("H", "Hide the interface"),
    ("Ctrl+Q", "Quit"),
];

pub fn motion(key: KeyCode) -> Option<Motion> {
    Some(match key {
        KeyCode::KeyW | KeyCode::ArrowUp => Motion::Forward,
        KeyCode::KeyS | KeyCode::ArrowDown => Motion::Back,
        KeyCode::KeyA | KeyCode::ArrowLeft => Motion::Left,
        KeyCode::KeyD | KeyCode::ArrowRight => Motion::Right,
        KeyCode::KeyE => Motion::Rise,
        KeyCode::KeyQ => Motion::Sink,
        KeyCode::Space => Motion::Jump,
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Motion::Run,
        _ => return None,
    })
}

pub fn action(key: KeyCode) -> Option<Action> {
    Some(match key {
        KeyCode::Digit1 => Action::Show(Mode::Gpu),
        KeyCode::Digit2 => Action::Show(Mode::Cpu),
        KeyCode::Digit3 => Action::Show(Mode::Split),
        KeyCode::Digit4 => Action::Show(Mode::Difference),
        KeyCode::Digit5 => Action::Show(Mode::Causes),
        KeyCode::Tab => Action::ToggleCapture,
        KeyCode::Escape => Action::FreePointer,
        KeyCode::KeyC => Action::PrintCommand,
        KeyCode::KeyO => Action::ToggleCameraMode,
        KeyCode::KeyR => Action::ResetCamera,
        KeyCode::KeyP => Action::TogglePause,
        KeyCode::KeyF => Action::ToggleWireframes,
        KeyCode::KeyH => Action::ToggleInterface,
        _ => return None,
    })
}
