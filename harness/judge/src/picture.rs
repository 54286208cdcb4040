//! One value of the fragment stage, at every pixel.

use cpuraster::Pass;
use cpuraster::wgsl::StageError;
use cpuraster::wgsl::ir::{Banks, Instruction, LANES, Op, Purpose, Registers, Watch};
use cpuraster::wgsl::run::Watcher;
use texmath::glam::{UVec2, Vec4};
use texmath::lanes::{Kernel, Lanes, SimdLevel, WIDTH};

use crate::fragment::by_draw;
use crate::inputs::TrialInputs;
use crate::raster::branches::Branches;
use crate::raster::coverage::Candidate;
use crate::raster::wanted::Wanted;
use crate::tile::ReplayTile;
use crate::trace::needs_for_trace;
use crate::trials::{Effort, Engine, Plan};
use crate::{Precision, Replay};

/// The value of this [`name`](cpuraster::Context::name), or with none the depth in x, at each pixel's
/// centre, row by row. It is that of the last fragment drawn there, and nothing is blended.
/// It is 0 where the shader has no such value, and NaN where nothing is drawn.
pub fn picture(
    pass: &Pass,
    size: UVec2,
    name: Option<&str>,
    simd: SimdLevel,
) -> Result<Vec<Vec4>, StageError> {
    let (pass, exact) = (Pass { multisample: false, ..pass.clone() }, Precision::default());
    let (replay, wanted) = (Replay::new(&pass, &exact, simd), Wanted::new(size, &|_| true));
    let mut picture = vec![Vec4::NAN; size.element_product() as usize];
    for (pixel, value) in replay.each_tile(&wanted, &|tile| values(tile, name))? {
        picture[(pixel.y * size.x + pixel.x) as usize] = value;
    }
    Ok(picture)
}

fn values(tile: &ReplayTile, name: Option<&str>) -> Result<Vec<(UVec2, Vec4)>, StageError> {
    let (replay, candidates) = (tile.replay, &tile.candidates(&tile.pixels, Effort::Nominal)?);
    let mut shown: Vec<_> =
        Branches::new(replay.pass, candidates, &tile.pixels).on_top().flatten().collect();
    shown.sort_unstable();
    let mut values = Vec::new();
    for (draw, members) in by_draw(candidates, &shown) {
        let depth = |&member: &usize| {
            Vec4::X
                * candidates[member].samples[0]
                    .map_or(0.0, |hit| hit.depth[0].midpoint(hit.depth[1]))
        };
        match name {
            Some(name) => values.extend(replay.simd.run(NamedValues {
                replay,
                draw,
                candidates,
                members,
                name,
            })?),
            None => values.extend(members.iter().map(depth)),
        }
    }
    Ok(shown.iter().map(|&member| candidates[member].pixel).zip(values).collect())
}

/// Finds the first value of some `name` in each of the `members` of `candidates`.
struct NamedValues<'a> {
    replay: &'a Replay<'a>,
    draw: usize,
    candidates: &'a [Candidate<'a>],
    members: &'a [usize],
    name: &'a str,
}

impl Kernel for NamedValues<'_> {
    type Output = Result<Vec<Vec4>, StageError>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let Self { replay, draw, candidates, members, name } = self;
        let stage = &replay.fragment_stage(draw, Purpose::Trace)?;
        let engine = Engine::<F>::new(
            stage,
            replay.precision,
            Plan::for_fragments(stage, Effort::Nominal, 0),
        );
        let (mut finder, mut values) = (Finder { engine, name, found: None }, Vec::new());
        let mut inputs = TrialInputs::new(needs_for_trace(replay, draw));
        for members in members.chunks(inputs.fragments.capacity()) {
            inputs.set::<F>(candidates, members);
            inputs.load(&mut finder.engine).run(replay.simd, LANES, Some(&mut finder))?;
            let found = finder.found.take().unwrap_or_default();
            values.extend(inputs.fragments.lanes.iter().map(|&lane| found[lane]));
        }
        Ok(values)
    }
}

struct Finder<'a, F> {
    engine: Engine<'a, F>,
    name: &'a str,
    found: Option<[Vec4; WIDTH]>,
}

impl<F: Lanes> Watcher for Finder<'_, F> {
    fn watches(&self, _: usize) -> Watch {
        Watch::Delegated
    }

    fn after(&mut self, _: usize, _: &Instruction, _: &mut Registers) {}

    fn run(&mut self, instruction: &Instruction, banks: &mut Banks) {
        self.engine.run(instruction, banks);
        let (code, (registers, _)) = (&self.engine.stage.code, banks.vector(0));
        if matches!(instruction.op, Op::Name(index) if code.labels[index as usize].name == self.name)
        {
            let components = &code.operands(instruction)[1..];
            let component =
                |index, lane| components.get(index).map_or(0.0, |&it| registers.get(it, lane));
            let in_lane =
                |lane| Vec4::from([0, 1, 2, 3].map(|index: usize| component(index, lane)));
            self.found.get_or_insert_with(|| std::array::from_fn(in_lane));
        }
    }
}
