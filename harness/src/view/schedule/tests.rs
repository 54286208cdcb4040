//! The loop on a fake clock.

use std::time::Duration;

use assets::{Loader, Viewpoint};
use texmath::glam::{Vec2, Vec3Swizzles, vec2};

use super::super::navigation::Navigation;
use super::super::simulation::{CameraMode, Motion};
use super::Rate::{PerSecond, Uncapped};
use super::*;

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A loop that sleeps just as long as it is told to, with a renderer on another thread.
struct Run {
    schedule: Schedule,
    now: Duration,
    frame_cost: Duration,
    busy_until: Duration,
    frames: Vec<Snapshot>,
    wakes: usize,
}

impl Run {
    fn new(scene: &str, updates: Rate, frames: Rate) -> Self {
        let mut simulation = Simulation::new(0.0, false);
        let (scene, document) = Loader::new(scene).load(&[]).unwrap();
        simulation.follow(&Navigation::new(&scene, &document).groups);
        let (now, frame_cost) = (Duration::ZERO, ms(2));
        let schedule = Schedule::new(simulation, [updates, frames], now);
        Self { schedule, now, frame_cost, busy_until: now, frames: Vec::new(), wakes: 0 }
    }

    fn until(&mut self, end: u64) -> &mut Self {
        while self.now < ms(end) {
            let can_draw = self.now >= self.busy_until;
            let alarm = self.schedule.sleep(can_draw, self.now).map(|sleep| self.now + sleep);
            let events = [alarm, (!can_draw).then_some(self.busy_until), Some(ms(end))];
            self.now = events.into_iter().flatten().min().unwrap();
            self.wakes += 1;
            self.schedule.catch_up(self.now);
            if self.now >= self.busy_until
                && let Some(snapshot) = self.schedule.frame(self.now)
            {
                self.frames.push(snapshot);
                self.busy_until = self.now + self.frame_cost;
            }
        }
        self
    }

    fn input(&mut self, input: Input) -> &mut Self {
        self.schedule.input(input, self.now);
        self
    }

    #[track_caller]
    fn assert_rates(&self, rates: [f64; 2]) {
        for (measured, rate) in self.schedule.measured().into_iter().zip(rates) {
            assert_near(measured, rate, 1e-6);
        }
    }

    fn viewpoint(&self) -> Viewpoint {
        self.schedule.simulation.snapshot(1.0).viewpoint.unwrap()
    }
}

#[track_caller]
fn assert_near(value: impl Into<f64>, expected: impl Into<f64>, share: f64) {
    let (value, expected) = (value.into(), expected.into());
    assert!((value - expected).abs() <= share * expected.abs(), "{value} is not near {expected}");
}

#[test]
fn the_simulation_is_the_same_at_any_frame_rate() {
    let states = [PerSecond(10.0), PerSecond(60.0), PerSecond(240.0), Uncapped].map(|frames| {
        let mut run = Run::new("checker", PerSecond(50.0), frames);
        run.until(33).input(Input::Press(Motion::Forward));
        run.until(410).input(Input::Turn(vec2(0.3, -0.1))).input(Input::Press(Motion::Left));
        run.until(777).input(Input::Press(Motion::Jump)).until(778).input(Input::ReleaseAll);
        [1001, 1203, 3000].map(|end| run.until(end).schedule.simulation.snapshot(1.0))
    });
    let [rising, higher, landed] = states[0].map(|snapshot| snapshot.viewpoint.unwrap().position.y);
    assert!(landed < rising && rising < higher, "{landed} {rising} {higher}");
    assert_eq!(states, [states[0]; 4]);
}

#[test]
fn both_rates_are_met_and_measured_with_no_idle_waking() {
    for (updates, frames) in [(60.0, 10.0), (60.0, 60.0), (60.0, 240.0), (5.0, 60.0), (1000.0, 1.0)]
    {
        let mut run = Run::new("checker", PerSecond(updates), PerSecond(frames));
        run.until(10_001);
        assert_eq!(run.frames.len() as f64, 10.0 * frames);
        assert_near(run.schedule.simulation.seconds(), 10.0, 2e-4);
        run.assert_rates([updates, frames]);
        // Each update, the start and the end of each frame, and the end of the run.
        assert!(run.wakes as f64 <= 10.0 * (updates + 2.0 * frames) + 2.0, "{}", run.wakes);
    }
}

#[test]
fn slow_or_uncapped_frames_follow_one_another_and_leave_the_updates_alone() {
    for (frames, cost) in [(PerSecond(60.0), 500), (Uncapped, 500), (Uncapped, 2)] {
        let mut run = Run { frame_cost: ms(cost), ..Run::new("checker", PerSecond(50.0), frames) };
        run.until(5000).assert_rates([50.0, 1000.0 / cost as f64]);
    }
}

#[test]
fn uncapped_updates_come_with_the_frames() {
    let mut run = Run::new("checker", Uncapped, PerSecond(25.0));
    run.until(3000).assert_rates([25.0; 2]);
    assert_near(run.frames.last().unwrap().seconds, 3.0, 1e-9);
    assert_eq!(run.schedule.sleep(false, run.now), None);
}

#[test]
fn five_updates_a_second_move_evenly_at_sixty_frames() {
    let mut run = Run::new("checker", PerSecond(5.0), PerSecond(60.0));
    run.input(Input::Press(Motion::Forward)).until(2000);
    let speed = run.schedule.simulation.group().unwrap().half_height;
    for pair in run.frames[12..].windows(2) {
        let [from, to] = [pair[0], pair[1]].map(|frame| frame.viewpoint.unwrap().position);
        assert_near(from.distance(to), speed / 60.0, 1e-3);
        assert_near(pair[1].seconds - pair[0].seconds, 1.0 / 60.0, 1e-5);
    }
}

#[test]
fn only_a_quarter_of_a_second_of_a_stall_is_made_up() {
    for updates in [PerSecond(100.0), Uncapped] {
        let mut run = Run::new("checker", updates, PerSecond(10.0));
        run.until(1000).now = ms(3_600_000);
        run.until(3_600_001);
        assert_near(run.schedule.simulation.seconds(), 1.25, 1e-9);
        assert_eq!(run.frames.len(), 11);
    }
}

#[test]
fn a_new_rate_starts_with_nothing_to_make_up() {
    let mut run = Run::new("checker", PerSecond(10.0), PerSecond(10.0));
    run.until(2000).schedule.set_rates([PerSecond(100.0), PerSecond(20.0)], ms(2000));
    run.until(4000).assert_rates([100.0, 20.0]);
    assert_near(run.schedule.simulation.seconds(), 4.0, 1e-9);
}

#[test]
fn on_foot_it_stays_level_and_never_turns_over() {
    let mut run = Run::new("checker", PerSecond(5.0), PerSecond(5.0));
    let start = run.schedule.simulation.group().unwrap().position;
    assert_eq!(run.input(Input::Press(Motion::Run)).until(500).frames[1].viewpoint, None);
    // A tap that is over before the next update still counts.
    run.input(Input::Turn(Vec2::NEG_Y * 100.0)).input(Input::Press(Motion::Forward));
    let Viewpoint { position, target, .. } = run.input(Input::ReleaseAll).until(2000).viewpoint();
    assert!(position.y == start.y && position.z < start.z, "{position}");
    assert!(target.y > position.y + 4.0 && target.z < position.z, "{target}");
}

#[test]
fn a_model_is_orbited_and_a_change_of_camera_mode_keeps_the_view() {
    let mut run = Run::new("koch", PerSecond(5.0), PerSecond(60.0));
    assert_eq!(run.schedule.simulation.camera_mode(), Some(CameraMode::Orbit));
    run.input(Input::Turn(Vec2::X * 0.5)).until(1000);
    for viewpoint in run.frames.iter().filter_map(|frame| frame.viewpoint) {
        assert_near(viewpoint.position.length(), 12.0, 1e-5);
    }
    let orbiting = run.input(Input::Zoom(0.5)).until(2000).viewpoint();
    assert!(orbiting.position.xz().normalize().abs_diff_eq(Vec2::NEG_X, 1e-5), "{orbiting:?}");
    assert_eq!(orbiting.scale, 0.5);

    run.schedule.simulation.set_camera_mode(CameraMode::Walk);
    let walking = run.until(3000).viewpoint();
    assert!(walking.position.abs_diff_eq(orbiting.position, 1e-5), "{walking:?}");
    assert!(walking.target.abs_diff_eq(orbiting.target, 1e-5), "{walking:?}");
}
