//! The inputs of the fragment stage for a vector of candidates, as each trial has them.

use cpuraster::Needs;
use cpuraster::inspect::{FragmentAt, Fragments, Perturbation};
use cpuraster::wgsl::ir::{Code, Input, Registers, Watch};
use cpuraster::wgsl::run::Machine;
use texmath::lanes::{Lanes, Vector2, WIDTH, outlined};

use crate::margins::{F32_ERROR, MIN_THICKNESS};
use crate::raster::coverage::Candidate;
use crate::trials::{Engine, InputErrors, Trial};

pub struct TrialInputs {
    pub fragments: Fragments,
    /// For each lane: the shift and the slant in x and y, the stretch, the gain and the depth's error.
    errors: [[f32; WIDTH]; 7],
    /// For each varying and component, how far the vertex stage may have put each lane's off.
    varying_errors: Vec<[[f32; WIDTH]; 4]>,
}

impl TrialInputs {
    pub fn new(needs: Needs) -> Self {
        let varying_errors = vec![Default::default(); needs.varyings.len()];
        Self { fragments: Fragments::new(needs), errors: Default::default(), varying_errors }
    }

    /// Takes the `members` of `candidates`, as many as [fit](Fragments::capacity).
    #[inline(always)]
    pub fn set<F: Lanes>(&mut self, candidates: &[Candidate], members: &[usize]) {
        self.fragments.set::<F>(&mut members.iter().map(|&member| {
            let Candidate { primitive, pixel, .. } = candidates[member];
            FragmentAt { pixel, corners: &primitive.corners, varyings: &primitive.varyings }
        }));
        self.set_errors(candidates, members);
    }

    fn set_errors(&mut self, candidates: &[Candidate], members: &[usize]) {
        for (lane, id) in self.fragments.ids.into_iter().enumerate() {
            let Candidate { primitive, shift, slant, stretch, gain, depth_error, .. } =
                candidates[members[id as usize]];
            let values = [shift.x, shift.y, slant.x, slant.y, stretch, gain, depth_error];
            self.errors.iter_mut().zip(values).for_each(|(row, value)| row[lane] = value);
            for (rows, error) in self.varying_errors.iter_mut().zip(&primitive.varying_errors) {
                rows.iter_mut().zip(error.to_array()).for_each(|(row, error)| row[lane] = error);
            }
        }
    }

    /// A machine with the inputs of each of the `engine`'s trials.
    #[inline(always)]
    pub fn load<'a, F: Lanes>(&mut self, engine: &mut Engine<'a, F>) -> Machine<'a> {
        outlined!({
            let (code, errors) = (&*engine.stage.code, self.input_errors::<F>());
            engine.load(&mut |trial, registers, lane| {
                outlined!(self.load_trial(code, trial, &errors, registers, lane))
            })
        })
    }

    #[inline(always)]
    fn load_trial<F: Lanes>(
        &mut self,
        code: &Code,
        trial: &Trial,
        errors: &InputErrors<F>,
        registers: &mut Registers,
        lane: usize,
    ) -> Vector2<F> {
        let perturbation = trial.perturbation(errors);
        self.fragments.load(perturbation.as_ref(), code, registers, lane);
        for &(input, register) in code.inputs.iter().filter(|_| trial.perturbs == Watch::Rounded) {
            if let Input::Varying(varying, component) | Input::Corner { varying, component, .. } =
                input
            {
                let direction = trial.direction(!(4 * varying + component) as u32, F::splat(0.0));
                let change = F::load(&self.varying_errors[varying][component]) * direction;
                // An integer must keep its bits.
                let value = registers.get::<F>(register, lane);
                registers.set(
                    register,
                    lane,
                    F::select(change.abs().is_above_zero(), value + change, value),
                );
            }
        }
        match perturbation {
            Some(Perturbation { slant, stretch, .. }) => slant * stretch,
            None => Vector2::repeat(F::splat(1.0)),
        }
    }

    #[inline(always)]
    fn input_errors<F: Lanes>(&self) -> InputErrors<F> {
        let [x, y, slant_x, slant_y, stretch, gain, depth] = &self.errors;
        let (x, y, stretch, depth) = (F::load(x), F::load(y), F::load(stretch), F::load(depth));
        let (gain, zero, one) = (F::load(gain), F::splat(0.0), F::splat(1.0));
        let still = Perturbation {
            shift: Vector2::zero(),
            stretch: one,
            slant: Vector2::repeat(one),
            rounding: 0.0,
            gain: zero,
            depth: zero,
            fine: false,
        };
        // A stretch of 1 can flatten the triangle, and its derivatives then have no bound.
        let (least, most) =
            ((stretch + 1.0).recip(), stretch.complement().max(F::splat(MIN_THICKNESS)).recip());
        let moved = [
            Perturbation { shift: Vector2::new(x, y), depth, ..still },
            Perturbation { shift: Vector2::new(-x, -y), depth: -depth, ..still },
            Perturbation { shift: Vector2::new(x, -y), ..still },
            Perturbation { shift: Vector2::new(-x, y), ..still },
        ];
        let rounded = [
            Perturbation { rounding: F32_ERROR, gain, stretch: least, ..still },
            Perturbation { rounding: -F32_ERROR, gain: -gain, stretch: most, ..still },
        ];
        let slant = Vector2::new(F::load(slant_x), F::load(slant_y));
        InputErrors { moved, rounded, fine: Perturbation { fine: true, slant, ..still } }
    }
}
