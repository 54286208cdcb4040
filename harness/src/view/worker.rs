//! The thread that loads and draws the scene. It keeps the last scene that could be drawn.

use std::sync::Arc;

use assets::{Loader, Scene, Setting};
use cpuraster::{Frame, FrameFormat};
use gpurender::{GpuError, Renderer};
use texmath::glam::UVec2;

use super::Options;
use super::navigation::Navigation;
use super::parameter::{self, Parameter};
use super::picture::{Content, FrameInputs, Mode, Picture, Style};
use super::wireframe::Wireframes;
use crate::report::cause_map;
use crate::{Cause, Check, Cpu, Error, Shot};

pub enum Request {
    Draw(FrameInputs, Style),
    Explain(FrameInputs, UVec2),
}

pub enum Reply {
    Picture(Result<Box<Picture>, Error>),
    Explanation(Result<String, Error>),
}

pub struct Worker {
    loader: Loader,
    loaded: LoadedScene,
    /// The settings of the last load, whether it worked or not.
    tried: Vec<Setting>,
    problem: Option<String>,
    /// Made without the panel's changes, so that a slider's range does not move with it.
    parameters: Arc<[Parameter]>,
    renderers: Renderers,
}

/// A scene that has been loaded and uploaded, with the settings that it was loaded with.
struct LoadedScene {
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

struct Renderers {
    options: Options,
    cpu: Cpu,
    wireframes: Wireframes,
}

impl Worker {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let (mut loader, tried) = (Loader::new(&options.scene), options.settings.clone());
        let gpu = options.adapter.gpu();
        let loaded = LoadedScene::load(&mut loader, &tried, |scene| {
            Renderer::new(gpu, scene, options.size)
        })?;
        let (cpu, wireframes) = (Cpu::new(options.simd), Wireframes::new(options.simd));
        let renderers = Renderers { options: options.clone(), cpu, wireframes };
        let parameters = parameter::all(&loader.document(&tried)?).into();
        Ok(Self { parameters, loader, loaded, tried, problem: None, renderers })
    }

    pub fn handle(&mut self, request: Request) -> Reply {
        match request {
            Request::Draw(inputs, style) => Reply::Picture(self.draw(&inputs, style).map(Box::new)),
            Request::Explain(inputs, pixel) => {
                Reply::Explanation(self.with_scene(&inputs.settings, |renderers, loaded| {
                    renderers.explain(loaded, &inputs, pixel)
                }))
            }
        }
    }

    fn draw(&mut self, inputs: &FrameInputs, style: Style) -> Result<Picture, Error> {
        let picture = self.with_scene(&inputs.settings, |renderers, loaded| {
            renderers.draw(loaded, inputs, style)
        })?;
        Ok(Picture {
            parameters: self.parameters.clone(),
            problem: self.problem.clone(),
            ..picture
        })
    }

    /// Does `work` on the scene that the files now give with `settings`, or else on the last good one.
    fn with_scene<T>(
        &mut self,
        settings: &[Setting],
        work: impl Fn(&mut Renderers, &mut LoadedScene) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let is_edited = self.loader.files_changed();
        if is_edited && let Ok(document) = self.loader.document(&self.renderers.options.settings) {
            self.parameters = parameter::all(&document).into();
        }
        if is_edited || settings != self.tried {
            self.tried = settings.to_vec();
            let fresh = self.loaded.scene.with_dependent(|_, renderer| {
                LoadedScene::load(&mut self.loader, settings, |scene| renderer.for_scene(scene))
            });
            match fresh.and_then(|mut loaded| Ok((work(&mut self.renderers, &mut loaded)?, loaded)))
            {
                Ok((result, loaded)) => {
                    (self.loaded, self.problem) = (loaded, None);
                    return Ok(result);
                }
                Err(error) => self.problem = Some(error.message()),
            }
        }
        work(&mut self.renderers, &mut self.loaded)
    }
}

impl LoadedScene {
    fn load(
        loader: &mut Loader,
        settings: &[Setting],
        upload: impl FnOnce(&Scene) -> Result<Renderer, GpuError>,
    ) -> Result<Self, Error> {
        let (scene, document) = loader.load(settings)?;
        let navigation = Navigation::new(&scene, &document);
        let scene = Uploaded::try_new(scene, upload)?;
        Ok(Self { settings: settings.to_vec(), navigation: navigation.into(), scene })
    }

    /// `inputs` as this scene can draw them, and all the settings that give the same frame afresh.
    fn adapt(&self, inputs: &FrameInputs) -> (FrameInputs, Vec<Setting>) {
        let steered = inputs.snapshot.viewpoint.and_then(|viewpoint| {
            let group = self.navigation.groups.iter().find(|group| group.view == viewpoint.view)?;
            Some((viewpoint, group.settings(&viewpoint)))
        });
        let (mut inputs, (viewpoint, pose)) = (inputs.clone(), steered.unzip());
        (inputs.settings, inputs.snapshot.viewpoint) = (self.settings.clone(), viewpoint);
        (inputs, [self.settings.clone(), pose.unwrap_or_default()].concat())
    }

    fn shoot<T>(
        &mut self,
        inputs: &FrameInputs,
        work: impl FnOnce(&Shot, &mut Renderer) -> Result<T, GpuError>,
    ) -> Result<T, Error> {
        self.scene.with_dependent_mut(|scene, renderer| {
            let shot = Shot::new(scene, inputs.size, inputs.snapshot.seconds)?;
            renderer.resize(inputs.size)?;
            Ok(work(&shot.seen_from(inputs.snapshot.viewpoint), renderer)?)
        })
    }
}

impl Renderers {
    fn draw(
        &mut self,
        loaded: &mut LoadedScene,
        inputs: &FrameInputs,
        style: Style,
    ) -> Result<Picture, Error> {
        let ((inputs, settings), navigation) = (loaded.adapt(inputs), loaded.navigation.clone());
        loaded.shoot(&inputs, |shot, renderer| {
            Ok(Picture {
                content: self.content(shot, renderer, style)?,
                wireframes: style
                    .poses
                    .map(|it| self.wireframes.draw(shot.scene(), inputs.size, it)),
                views: navigation.minimap.iter().flat_map(|_| shot.draw_list().views).collect(),
                check: self.check(&inputs, &settings),
                inputs: inputs.clone(),
                navigation,
                warnings: shot.scene().warnings().to_vec(),
                parameters: Arc::default(),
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
                    worst: crate::metrics::worst_pixel(&verdict),
                }
            }
        })
    }

    fn explain(
        &mut self,
        loaded: &mut LoadedScene,
        inputs: &FrameInputs,
        pixel: UVec2,
    ) -> Result<String, Error> {
        let ((inputs, _), profile) = (loaded.adapt(inputs), &self.options.profile);
        loaded.shoot(&inputs, |shot, renderer| {
            let verdict = self.cpu.judge(shot, shot.on_renderer(renderer)?, profile);
            let traced = Some(renderer.trace(&shot.draw_list(), pixel)?);
            Ok(self.cpu.explain(shot, profile, &verdict, pixel, traced).to_string())
        })
    }

    fn check(&self, inputs: &FrameInputs, settings: &[Setting]) -> Check {
        let Options { scene, adapter, profile, .. } = &self.options;
        let check =
            Check::new(scene).size(inputs.size.x, inputs.size.y).time(inputs.snapshot.seconds);
        settings.iter().fold(check.adapter(adapter).profile(profile), Check::set)
    }
}

fn into_srgb8(frame: Frame) -> Frame {
    if frame.format() == FrameFormat::Srgb8 { frame } else { frame.to_srgb8().into_owned() }
}

#[cfg(test)]
mod tests {
    use super::super::Rate;
    use super::super::simulation::Snapshot;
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
        let mut worker = Worker::new(&options).unwrap();
        let (texture, bad) = ("textures.board.squares=2", "settings.angle=up");
        for (asked, drawn) in
            [("settings.angle=40", "settings.angle=40"), (texture, texture), (bad, texture)]
        {
            let snapshot = Snapshot { seconds: 0.0, viewpoint: None };
            let inputs = FrameInputs { settings: vec![asked.parse().unwrap()], size, snapshot };
            let picture =
                worker.draw(&inputs, Style { mode: Mode::Gpu, gain: 1, poses: None }).unwrap();
            let afresh = Scene::load("checker", &[drawn.parse().unwrap()]).unwrap();
            let expected = Shot::new(&afresh, size, 0.0).unwrap().on_gpu(adapter.gpu()).unwrap();
            assert_eq!(picture.content.sides()[0], &expected, "{asked}");
            assert!(picture.check.command("diff", &[]).contains(drawn));
            assert_eq!(picture.problem.is_some(), asked == bad);
        }
    }
}
