//! No change that is plain to see passes. `RANDOM_CHANGES=0..3000` chooses other seeds.

use std::collections::HashMap;

use assets::{BUILT_IN, DrawList, Scene};
use cpuraster::Frame;
use harness::judge::Area;
use harness::{Cpu, Shot};
use texmath::glam::{IVec4, UVec2, Vec4};

use super::dice::{Dice, seeds};
use super::recipe::{DriverFaults, Recipe};
use crate::support::ADAPTER;
use crate::wgsl::examples::EXAMPLES;

/// A scene at a size and a time, with its path, or else the recipe that it is made from.
struct Subject {
    path: String,
    size: UVec2,
    seconds: f64,
    recipe: Option<Recipe>,
}

impl Subject {
    fn new(seed: u64, dice: &mut Dice) -> Self {
        let random = |recipe @ Recipe { size, seconds, .. }: Recipe| Self {
            path: String::new(),
            size,
            seconds,
            recipe: Some(recipe),
        };
        let stored = |path| Self { path, size: UVec2::new(256, 144), seconds: 1.5, recipe: None };
        let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders");
        match dice.whole(0..=9) {
            0 | 1 => stored(dice.0.choice(BUILT_IN).unwrap().name.to_owned()),
            2 => stored(format!("{examples}/{}", dice.pick(&EXAMPLES))),
            3..=5 => random(Recipe::new(seed, DriverFaults::of_adapter())),
            _ => random(Recipe::loose(seed)),
        }
    }

    /// Other rounding gives such a scene other noise, so only its means are plain to see.
    fn is_noisy(&self) -> bool {
        self.recipe.as_ref().is_some_and(|recipe| recipe.shader.is_some())
    }

    /// The adapter draws noise, so that it is not the CPU's own. The CPU draws the rest, which is quicker.
    fn draw(&self, scene: &Scene, change: impl FnOnce(&mut DrawList)) -> Frame {
        let shot = Shot::new(scene, self.size, self.seconds).unwrap();
        let mut inputs = harness::faults::GpuInputs::new(&shot);
        change(&mut inputs.list);
        if self.is_noisy() && !inputs.list.draws.is_empty() {
            return inputs.draw(&ADAPTER.0).unwrap().0;
        }
        let mut frame =
            Frame::with_format(self.size.x, self.size.y, Shot::format_of(scene)).unwrap();
        Cpu::default().draw(scene, &inputs.list, &mut frame).unwrap();
        frame
    }

    fn without_a_draw(&self, scene: &Scene, dice: &mut Dice) -> Frame {
        self.draw(scene, |list| _ = list.draws.remove(dice.0.usize(..list.draws.len())))
    }

    /// `None` if that makes the scene invalid.
    fn with_another_constant(&self, scene: &Scene, dice: &mut Dice) -> Option<Frame> {
        let factor = dice.scale(1.1, 3.0).powi(dice.pick(&[1, -1]));
        let Some(mut recipe) = self.recipe.clone() else {
            return Some(self.draw(scene, |list| {
                let instance = dice.0.usize(..list.instances.len());
                list.instances[instance].world_from_object.x_axis *= factor;
                list.seconds *= f64::from(factor);
            }));
        };
        let text = recipe.shader.as_mut().unwrap_or(&mut recipe.text);
        let words =
            text.split_inclusive(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.');
        let mut words: Vec<_> = words.map(str::to_owned).collect();
        let number =
            |word: &str| word[..word.len() - 1].parse::<f32>().ok().filter(|_| word.contains('.'));
        let word = dice
            .0
            .choice(Vec::from_iter(words.iter_mut().filter(|word| number(word).is_some())))?;
        *word = format!("{:?}{}", number(word)? * factor, &word[word.len() - 1..]);
        *text = words.concat();
        Some(self.draw(&recipe.load().ok()?, |_| {}))
    }
}

/// `frame` with a rectangle that is black, white, or of its own mean colour.
fn with_a_blank(mut frame: Frame, dice: &mut Dice) -> Frame {
    let size = frame.size();
    let extent = size.map(|side| (dice.scale(0.1, 1.0) * side as f32).ceil() as u32);
    let first = (size - extent).map(|room| dice.whole(0..=room));
    let pixels = Area { first, last: first + extent - 1 }.pixels();
    let mean =
        pixels.clone().map(|at| frame.color(at)).sum::<Vec4>() / extent.element_product() as f32;
    let color = dice.pick(&[Vec4::W, Vec4::W, Vec4::ONE, mean]);
    pixels.for_each(|pixel| frame.set_color(pixel, color));
    frame
}

/// Whether the mean of some 24×24 pixels changes by 32 steps, or their spread about it does. Without
/// noise, 64 pixels that change by 64 steps will do too.
fn is_plain_to_see(right: &Frame, wrong: &Frame, is_noisy: bool) -> bool {
    const SIDE: u32 = 24;
    let frames = [right, wrong].map(Frame::to_srgb8);
    let steps = |frame: &Frame, pixel| IVec4::from(frame.codes(pixel).map(i32::from)).as_vec4();
    let distance =
        |&pixel: &UVec2| (steps(&frames[0], pixel) - steps(&frames[1], pixel)).abs().max_element();
    let corners = right
        .coordinates()
        .filter(|&at| at % 8 == UVec2::ZERO && (at + SIDE).cmple(right.size()).all());
    let mut blocks = corners.map(|first| Area { first, last: first + SIDE - 1 }.pixels());
    let differs = blocks.any(|pixels| {
        let [a, b] = frames.each_ref().map(|frame| {
            let mean = |of: &dyn Fn(Vec4) -> Vec4| {
                pixels.clone().map(|at| of(steps(frame, at))).sum::<Vec4>() / (SIDE * SIDE) as f32
            };
            let middle = mean(&|color| color);
            [middle, mean(&|color| (color - middle).abs())]
        });
        (a[0] - b[0]).abs().max((a[1] - b[1]).abs()).max_element() >= 32.0
    });
    differs || !is_noisy && right.coordinates().filter(|at| distance(at) >= 64.0).count() >= 64
}

#[test]
fn no_change_that_is_plain_to_see_passes() {
    let (seeds, (_, profile), mut cpu) =
        (seeds("RANDOM_CHANGES", 0..60), &*ADAPTER, Cpu::default());
    let (mut stored, mut missed, mut plain, mut unjudged) = (HashMap::new(), Vec::new(), 0, 0);
    for seed in seeds.clone() {
        let dice = &mut Dice(fastrand::Rng::with_seed(seed.reverse_bits()));
        let subject @ Subject { path, size, seconds, recipe } = &Subject::new(seed, dice);
        let own = recipe.as_ref().map(|recipe| recipe.load().unwrap());
        let scene = own.as_ref().unwrap_or_else(|| {
            stored.entry(path.clone()).or_insert_with(|| Scene::load(path, &[]).unwrap())
        });
        let right = subject.draw(scene, |_| {});
        let (change, wrong) = match dice.whole(0..=2) {
            0 => ("a draw dropped", Some(subject.without_a_draw(scene, dice))),
            1 => ("a constant changed", subject.with_another_constant(scene, dice)),
            _ => ("a region blanked", Some(with_a_blank(right.clone(), dice))),
        };
        let Some(wrong) = wrong.filter(|it| is_plain_to_see(&right, it, subject.is_noisy())) else {
            continue;
        };
        let verdict = cpu.judge(&Shot::new(scene, *size, *seconds).unwrap(), wrong, profile);
        plain += 1;
        unjudged += usize::from(verdict.unchecked.is_some());
        if verdict.passes() {
            let path =
                recipe.as_ref().map_or(path.clone(), |it| it.save(&format!("missed-{seed}")));
            let picture = format!("{}/missed-{seed}.png", env!("CARGO_TARGET_TMPDIR"));
            let (bytes, color) = (verdict.judged.to_srgb8(), image::ColorType::Rgba8);
            image::save_buffer(&picture, bytes.bytes(), size.x, size.y, color).unwrap();
            missed
                .push(format!("with {change}: harness {path} --time {seconds} --image {picture}"));
        }
    }
    println!("{} of {plain} plain changes pass, and {unjudged} cannot be judged", missed.len());
    assert!(missed.is_empty(), "{}", missed.join("\n"));
    assert!(plain >= seeds.count() / 2, "only {plain} changes are plain to see");
}
