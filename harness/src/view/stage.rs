//! Loading and drawing the scene. It keeps the last one that could be drawn.

use std::sync::Arc;

use assets::live::{Knob, Loader, Navigation};
use assets::{Scene, Setting};
use cpuraster::{Frame, FrameFormat};
use gpurender::{GpuError, Renderer};
use texmath::glam::UVec2;

use super::Options;
use super::picture::{Content, Mode, Picture, Style, Take};
use super::wireframe::Wireframes;
use crate::report::cause_map;
use crate::{Cause, Check, Cpu, Error, Shot};

pub enum Order {
    Draw(Take, Style),
    Explain(Take, UVec2),
}

pub enum Delivery {
    Picture(Result<Box<Picture>, Error>),
    Explanation(Result<String, Error>),
}

pub struct Stage {
    loader: Loader,
    set: Set,
    /// The settings of the last load, whether it worked or not.
    tried: Vec<Setting>,
    problem: Option<String>,
    /// Made without the panel's changes, so that a slider's span does not move with it.
    knobs: Arc<[Knob]>,
    tools: Tools,
}

/// A loaded scene.
struct Set {
    settings: Vec<Setting>,
    navigation: Arc<Navigation>,
    scene: Uploaded,
}

self_cell::self_cell!(
    struct Uploaded {
        owner: Scene,
        #[not_covariant]
        dependent: Renderer,
    }
);

struct Tools {
    options: Options,
    cpu: Cpu,
    wireframes: Wireframes,
}

impl Stage {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let (mut loader, tried) = (Loader::new(&options.scene), options.settings.clone());
        let gpu = options.adapter.gpu();
        let set = Set::load(&mut loader, &tried, |scene| Renderer::new(gpu, scene, options.size))?;
        let (cpu, wireframes) = (Cpu::new(options.simd), Wireframes::new(options.simd));
        let tools = Tools { options: options.clone(), cpu, wireframes };
        Ok(Self { knobs: loader.knobs(&tried)?.into(), loader, set, tried, problem: None, tools })
    }

    pub fn carry_out(&mut self, order: Order) -> Delivery {
        match order {
            Order::Draw(take, style) => Delivery::Picture(self.draw(&take, style).map(Box::new)),
            Order::Explain(take, pixel) => Delivery::Explanation(
                self.with_set(&take.settings, |tools, set| tools.explain(set, &take, pixel)),
            ),
        }
    }

    fn draw(&mut self, take: &Take, style: Style) -> Result<Picture, Error> {
        let picture = self.with_set(&take.settings, |tools, set| tools.draw(set, take, style))?;
        Ok(Picture { knobs: self.knobs.clone(), problem: self.problem.clone(), ..picture })
    }

    /// Does `work` on the scene that the files now give with `settings`, or else on the last good one.
    fn with_set<T>(
        &mut self,
        settings: &[Setting],
        work: impl Fn(&mut Tools, &mut Set) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let is_edited = self.loader.files_changed();
        if is_edited && let Ok(knobs) = self.loader.knobs(&self.tools.options.settings) {
            self.knobs = knobs.into();
        }
        if is_edited || settings != self.tried {
            self.tried = settings.to_vec();
            let fresh = self.set.scene.with_dependent(|_, renderer| {
                Set::load(&mut self.loader, settings, |scene| renderer.for_scene(scene))
            });
            match fresh.and_then(|mut set| Ok((work(&mut self.tools, &mut set)?, set))) {
                Ok((result, set)) => {
                    (self.set, self.problem) = (set, None);
                    return Ok(result);
                }
                Err(error) => self.problem = Some(error.message()),
            }
        }
        work(&mut self.tools, &mut self.set)
    }
}

impl Set {
    fn load(
        loader: &mut Loader,
        settings: &[Setting],
        upload: impl FnOnce(&Scene) -> Result<Renderer, GpuError>,
    ) -> Result<Self, Error> {
        let (scene, navigation) = loader.load(settings)?;
        let scene = Uploaded::try_new(scene, upload)?;
        Ok(Self { settings: settings.to_vec(), navigation: navigation.into(), scene })
    }

    /// `take` as this set can draw it, and all the settings that give the same frame afresh.
    fn adapt(&self, take: &Take) -> (Take, Vec<Setting>) {
        let steered = take.moment.viewpoint.and_then(|viewpoint| {
            let rig = self.navigation.rigs.iter().find(|rig| rig.view == viewpoint.view)?;
            Some((viewpoint, rig.settings(&viewpoint)))
        });
        let (mut take, (viewpoint, pose)) = (take.clone(), steered.unzip());
        (take.settings, take.moment.viewpoint) = (self.settings.clone(), viewpoint);
        (take, [self.settings.clone(), pose.unwrap_or_default()].concat())
    }

    fn shoot<T>(
        &mut self,
        take: &Take,
        work: impl FnOnce(&Shot, &mut Renderer) -> Result<T, GpuError>,
    ) -> Result<T, Error> {
        self.scene.with_dependent_mut(|scene, renderer| {
            let shot = Shot::new(scene, take.size, take.moment.seconds)?;
            renderer.resize(take.size)?;
            Ok(work(&shot.seen_from(take.moment.viewpoint), renderer)?)
        })
    }
}

impl Tools {
    fn draw(&mut self, set: &mut Set, take: &Take, style: Style) -> Result<Picture, Error> {
        let ((take, settings), navigation) = (set.adapt(take), set.navigation.clone());
        set.shoot(&take, |shot, renderer| {
            Ok(Picture {
                content: self.content(shot, renderer, style)?,
                wireframes: style.poses.map(|it| self.wireframes.draw(shot.scene(), take.size, it)),
                views: navigation.plan.iter().flat_map(|_| shot.draw_list().views).collect(),
                check: self.check(&take, &settings),
                take: take.clone(),
                navigation,
                warnings: shot.scene().warnings().to_vec(),
                knobs: Arc::default(),
                problem: None,
            })
        })
    }

    fn content(
        &mut self,
        shot: &Shot,
        gpu: &mut Renderer,
        style: Style,
    ) -> Result<Content, GpuError> {
        let (cpu, mut on_gpu) = (&mut self.cpu, || shot.on_renderer(gpu));
        Ok(match style.mode {
            Mode::Gpu => Content::Whole(into_srgb8(on_gpu()?)),
            Mode::Cpu => Content::Whole(into_srgb8(cpu.render(shot))),
            Mode::Split => Content::Split([cpu.render(shot), on_gpu()?].map(into_srgb8)),
            Mode::Difference => Content::difference(&cpu.render(shot), &on_gpu()?, style.gain),
            Mode::Causes => {
                let verdict = cpu.judge(shot, on_gpu()?, &self.options.profile);
                Content::Causes {
                    frame: cause_map(&verdict),
                    counts: Cause::all().map(|cause| (cause, verdict.count(cause))).collect(),
                    worst: verdict.first_suspect(),
                }
            }
        })
    }

    fn explain(&mut self, set: &mut Set, take: &Take, pixel: UVec2) -> Result<String, Error> {
        let ((take, _), profile) = (set.adapt(take), &self.options.profile);
        set.shoot(&take, |shot, renderer| {
            let verdict = self.cpu.judge(shot, shot.on_renderer(renderer)?, profile);
            let traced = Some(renderer.trace(&shot.draw_list(), pixel)?);
            Ok(self.cpu.explain(shot, profile, &verdict, pixel, traced).to_string())
        })
    }

    fn check(&self, take: &Take, settings: &[Setting]) -> Check {
        let Options { scene, adapter, profile, .. } = &self.options;
        let check = Check::new(scene).size(take.size.x, take.size.y).time(take.moment.seconds);
        settings.iter().fold(check.adapter(adapter).profile(profile), Check::set)
    }
}

fn into_srgb8(frame: Frame) -> Frame {
    if frame.format() == FrameFormat::Srgb8 { frame } else { frame.to_srgb8().into_owned() }
}

#[cfg(test)]
mod tests {
    use super::super::Rate;
    use super::super::simulation::Moment;
    use super::*;
    use crate::{Adapter, Profile};

    #[test]
    fn each_change_gives_the_frame_of_a_fresh_load_and_a_bad_one_the_last_good_frame() {
        let (adapter, size) = (Adapter::shared().unwrap(), UVec2::new(64, 36));
        let options = Options {
            scene: "checker".into(),
            settings: Vec::new(),
            size: UVec2::ONE,
            seconds: 0.0,
            is_paused: true,
            mode: Mode::Gpu,
            updates: Rate::Uncapped,
            frames: Rate::Uncapped,
            adapter: adapter.clone(),
            profile: Profile::common(),
            simd: Default::default(),
        };
        let mut stage = Stage::new(&options).unwrap();
        let (texture, bad) = ("textures.board.squares=2", "settings.angle=up");
        for (asked, drawn) in
            [("settings.angle=40", "settings.angle=40"), (texture, texture), (bad, texture)]
        {
            let moment = Moment { seconds: 0.0, viewpoint: None };
            let take = Take { settings: vec![asked.parse().unwrap()], size, moment };
            let picture =
                stage.draw(&take, Style { mode: Mode::Gpu, gain: 1, poses: None }).unwrap();
            let afresh = Scene::load("checker", &[drawn.parse().unwrap()]).unwrap();
            let expected = Shot::new(&afresh, size, 0.0).unwrap().on_gpu(adapter.gpu()).unwrap();
            assert_eq!(picture.content.sides()[0], &expected, "{asked}");
            assert!(picture.check.command("diff", &[]).contains(drawn));
            assert_eq!(picture.problem.is_some(), asked == bad);
        }
    }
}
