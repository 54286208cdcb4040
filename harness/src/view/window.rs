//! The window, its events and the real clock.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use cpuraster::Frame;
use texmath::glam::{UVec2, vec2};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window, WindowId};

use super::painter::Painter;
use super::session::{Action, Session};
use super::simulation::Input;
use super::worker::{Reply, Worker};
use super::{Options, ViewError, interface, keys, screen};

/// The least time between two paints that only the interface needs.
const INTERFACE_PERIOD: Duration = Duration::from_millis(16);
/// Wayland tells of a hidden window only by not asking for it to be painted.
const HIDDEN_AFTER: Duration = Duration::from_secs(1);
/// How far a captured mouse moves, in its own units, for one height of the picture.
const MOUSE_UNITS: f32 = 500.0;

/// A connection to the display.
pub struct Desktop(EventLoop<Reply>);

struct App<'a> {
    options: &'a Options,
    start: Instant,
    session: Session,
    shown: Option<OpenWindow>,
    failure: Option<ViewError>,
}

/// An open window.
struct OpenWindow {
    window: Rc<Window>,
    surface: softbuffer::Surface<Rc<Window>, Rc<Window>>,
    egui: egui_winit::State,
    painter: Painter,
    title: String,
    painted_at: Duration,
    /// When the next paint was or is due.
    paint_due: Option<Duration>,
    is_occluded: bool,
    /// As of the last paint. Asking costs a round trip to an X server.
    was_minimized: bool,
    is_captured: bool,
}

impl Desktop {
    /// Call it once, on the main thread.
    pub fn connect() -> Result<Self, ViewError> {
        EventLoop::with_user_event().build().map(Self).map_err(ViewError::no_display)
    }

    /// Shows a scene until its window is closed. Commands and explanations go to standard output.
    pub fn view(self, options: &Options) -> Result<(), ViewError> {
        let (mut worker, proxy) = (Worker::new(options)?, self.0.create_proxy());
        let (requests, inbox) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                inbox.iter().all(|request| proxy.send_event(worker.handle(request)).is_ok())
            });
            let session = Session::new(options, requests, Duration::ZERO);
            let mut app =
                App { options, start: Instant::now(), session, shown: None, failure: None };
            self.0.run_app(&mut app).map_err(ViewError::window)?;
            app.failure.map_or(Ok(()), Err)
        })
    }
}

impl App<'_> {
    fn stop_on_failure(&mut self, events: &ActiveEventLoop, result: Result<(), ViewError>) {
        if let Err(error) = result {
            self.failure = Some(error);
            events.exit();
        }
    }

    fn key(&mut self, event: &KeyEvent, now: Duration) {
        let PhysicalKey::Code(key) = event.physical_key else { return };
        let is_down = event.state.is_pressed();
        if let Some(motion) = keys::motion(key) {
            let input = if is_down { Input::Press(motion) } else { Input::Release(motion) };
            self.session.schedule.input(input, now);
        } else if let Some(action) = keys::action(key).filter(|_| is_down) {
            self.session.act(action);
        }
    }
}

impl ApplicationHandler<Reply> for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = OpenWindow::open(events, self.options).map(|shown| self.shown = Some(shown));
        self.stop_on_failure(events, opened);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (Some(shown), now) = (&mut self.shown, self.start.elapsed()) else { return };
        let is_typing = shown.egui.egui_ctx().wants_keyboard_input();
        let is_for_interface = match event {
            WindowEvent::RedrawRequested => false,
            WindowEvent::KeyboardInput { .. } => is_typing,
            WindowEvent::CursorMoved { .. } | WindowEvent::MouseInput { .. } => !shown.is_captured,
            _ => true,
        };
        if is_for_interface && shown.egui.on_window_event(&shown.window, &event).repaint {
            shown.paint_by(shown.painted_at + INTERFACE_PERIOD, now);
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Occluded(is_occluded) => shown.is_occluded = is_occluded,
            WindowEvent::Focused(false) => {
                self.session.act(Action::FreePointer);
                self.session.schedule.input(Input::ReleaseAll, now);
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                shown.paint_by(now, now);
                if shown.egui.egui_input().modifiers.command && event.physical_key == KeyCode::KeyQ
                {
                    events.exit();
                } else if !(is_typing && event.state.is_pressed()) {
                    self.key(&event, now);
                }
            }
            // A slider would miss a press that came in the same pass as its release.
            WindowEvent::RedrawRequested | WindowEvent::MouseInput { .. } => {
                let painted = shown.paint(&mut self.session, self.options, now);
                self.stop_on_failure(events, painted);
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, true) = (event, self.session.is_captured) {
            let turn = vec2(delta.0 as f32, delta.1 as f32) / MOUSE_UNITS;
            self.session.schedule.input(Input::Turn(turn), self.start.elapsed());
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, reply: Reply) {
        let (received, now) = (self.session.receive(reply), self.start.elapsed());
        self.stop_on_failure(events, received.map_err(ViewError::from));
        self.shown.iter_mut().for_each(|shown| shown.paint_by(now, now));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let (Some(shown), now) = (&mut self.shown, self.start.elapsed()) else { return };
        shown.capture(&mut self.session.is_captured);
        let sleep = self.session.tick(shown.is_seen(now), now);
        if shown.paint_due.is_some_and(|due| due <= now) {
            shown.window.request_redraw();
        }
        let alarms = [sleep.map(|sleep| now + sleep), shown.paint_due.filter(|&due| due > now)];
        let alarm = alarms.into_iter().flatten().min().and_then(|at| self.start.checked_add(at));
        events.set_control_flow(alarm.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}

impl OpenWindow {
    fn open(events: &ActiveEventLoop, options: &Options) -> Result<Self, ViewError> {
        let size = options.size.as_vec2() + interface::MARGINS;
        let attributes = Window::default_attributes()
            .with_title(&options.scene)
            .with_inner_size(winit::dpi::LogicalSize::new(size.x, size.y));
        let window = Rc::new(events.create_window(attributes).map_err(ViewError::window)?);
        let surface = softbuffer::Context::new(window.clone())
            .and_then(|context| softbuffer::Surface::new(&context, window.clone()));
        let (context, viewport) = (egui::Context::default(), egui::ViewportId::ROOT);
        interface::style(&context);
        let scale = Some(window.scale_factor() as f32);
        Ok(Self {
            surface: surface.map_err(ViewError::window)?,
            egui: egui_winit::State::new(context, viewport, &window, scale, None, None),
            window,
            painter: Painter::new(options.simd),
            title: String::new(),
            painted_at: Duration::ZERO,
            paint_due: Some(Duration::ZERO),
            is_occluded: false,
            was_minimized: false,
            is_captured: false,
        })
    }

    fn paint_by(&mut self, time: Duration, now: Duration) {
        self.paint_due = Some(self.paint_due.unwrap_or(Duration::MAX).min(time.max(now)));
    }

    fn is_seen(&self, now: Duration) -> bool {
        !self.is_occluded
            && self.paint_due.is_none_or(|due| now.saturating_sub(due) < HIDDEN_AFTER)
            && !(self.was_minimized && self.window.is_minimized() == Some(true))
    }

    /// Takes or frees the pointer. If the window system refuses, it is no longer `wanted`.
    fn capture(&mut self, wanted: &mut bool) {
        if *wanted != self.is_captured {
            let modes = match wanted {
                true => &[CursorGrabMode::Locked, CursorGrabMode::Confined][..],
                false => &[CursorGrabMode::None],
            };
            *wanted &= modes.iter().any(|&mode| self.window.set_cursor_grab(mode).is_ok());
            self.is_captured = *wanted;
            self.window.set_cursor_visible(!self.is_captured);
        }
    }

    fn paint(
        &mut self,
        session: &mut Session,
        options: &Options,
        now: Duration,
    ) -> Result<(), ViewError> {
        (self.painted_at, self.paint_due) = (now, None);
        self.was_minimized = self.window.is_minimized() == Some(true);
        let size = UVec2::from(<[u32; 2]>::from(self.window.inner_size()));
        let size = size.min(UVec2::splat(Frame::MAX_SIDE));
        let (Some(width), Some(height)) = (NonZeroU32::new(size.x), NonZeroU32::new(size.y)) else {
            session.size = UVec2::ZERO;
            return Ok(());
        };
        let (context, adapter) = (self.egui.egui_ctx().clone(), options.adapter.gpu().describe());
        let input = self.egui.take_egui_input(&self.window);
        let mut output =
            context.run(input, |context| interface::show(context, session, &adapter, now));
        self.egui.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let delay = output.viewport_output[&egui::ViewportId::ROOT].repaint_delay;
        self.paint_due = now.checked_add(delay.max(INTERFACE_PERIOD));
        self.set_title(format!("{}: {}", options.scene, session.measured_rates()));

        let interface = self.painter.paint(&context, output, size);
        self.surface.resize(width, height).map_err(ViewError::window)?;
        let mut pixels = self.surface.buffer_mut().map_err(ViewError::window)?;
        screen::compose(&mut pixels, session.picture.as_deref(), session.split, interface);
        self.window.pre_present_notify();
        pixels.present().map_err(ViewError::window)
    }

    fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}
