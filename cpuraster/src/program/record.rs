//! Recording the stages of a shader in Rust into the IR.

use texmath::glam::Vec3;
use texmath::lanes::{Builtins, Lanes, Vector2, Vector4};
use texmath::{Dimension, Grid, Sampler, Texture};

use crate::shader::fragment::Given;
use crate::wgsl::StageError;
use crate::wgsl::ir::{Input, Purpose, from_mask, is_set};
use crate::wgsl::record::{MaskSymbol, Recorder, Symbol};
use crate::wgsl::run::{LevelOfDetail, Stage};
use crate::{Context, Fragment, Gradient, Needs, Varying, Vertex};

type Color = Vector4<Symbol>;
type VertexFunction<'a> = dyn Fn(&mut RecordingContext, Vertex<Symbol>, &mut [Color]) -> Color + 'a;
type FragmentFunction<'a> = dyn Fn(&mut RecordingContext, &mut Fragment<Symbol>) -> Color + 'a;

/// [`Program::vertex_ir`](super::Program::vertex_ir).
pub fn vertex(
    recorder: &Recorder,
    needs: &Needs,
    instance: u32,
    indices: &[u32],
    function: &VertexFunction,
) -> Result<(Stage<'static>, Vec<Vec<f32>>), StageError> {
    let (stage, mut attributes) = recorder.record(indices, &mut || {
        let vertex = Vertex { index: Symbol::input(Input::VertexIndex).bits(), instance };
        let mut varyings = vec![Vector4::zero(); needs.varyings.len()];
        let position =
            function(&mut RecordingContext { wants_names: false }, vertex, &mut varyings);
        let mut outputs = position.to_array().to_vec();
        for (value, Varying { length, .. }) in varyings.iter().zip(&*needs.varyings) {
            let (mut components, zero) = (value.to_array(), Symbol::splat(0.0));
            components.iter_mut().skip((*length).into()).for_each(|unread| *unread = zero);
            outputs.extend(components);
        }
        outputs
    })?;
    let inputs = stage.code.inputs.iter().map(|&(input, _)| match input {
        Input::Attribute(index, _) => std::mem::take(&mut attributes[index]),
        Input::VertexIndex => bytemuck::cast_slice(indices).to_vec(),
        _ => vec![from_mask(true); indices.len()],
    });
    let inputs = inputs.collect();
    Ok((stage, inputs))
}

/// [`Program::fragment_ir`](super::Program::fragment_ir).
pub fn fragment(
    recorder: &Recorder,
    needs: &Needs,
    purpose: Purpose,
    function: &FragmentFunction,
) -> Result<Stage<'static>, StageError> {
    let recorded = recorder.record(&[], &mut || {
        let [x, y, depth, inverse_w] =
            [0, 1, 2, 3].map(|axis| Symbol::input(Input::Position(axis)));
        let is_front = is_set(Symbol::input(Input::FrontFacing));
        let given = Given {
            varyings: needs.varyings.iter().enumerate().map(varying).collect(),
            depth,
            inverse_w,
            is_front,
        };
        let mut fragment = Fragment::recorded(Vector2::new(x, y), &given, needs);
        let color = function(
            &mut RecordingContext { wants_names: purpose == Purpose::Trace },
            &mut fragment,
        );
        // As in rendering, NaN stands for a depth that was not set.
        let depth = fragment.new_depth.unwrap_or(Symbol::splat(f32::NAN));
        color.to_array().into_iter().chain([depth, from_mask(fragment.discarded)]).collect()
    });
    recorded.map(|(stage, _)| stage)
}

fn varying((varying, kind): (usize, &Varying)) -> Gradient<Color> {
    let [value, dx, dy] = [0, 1, 2].map(|corner| {
        Vector4::from_array([0, 1, 2, 3].map(|component| {
            Symbol::input(match corner {
                0 => Input::Varying(varying, component),
                _ if kind.keeps_corners() => Input::Corner { varying, component, corner },
                _ => Input::Slope { varying, component, is_down: corner == 2 },
            })
        }))
    });
    Gradient { value, dx, dy }
}

/// The context of a shader that is being recorded.
pub struct RecordingContext {
    wants_names: bool,
}

impl Builtins<Symbol> for RecordingContext {}

impl Context<Symbol> for RecordingContext {
    fn sample<D: Dimension>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        Gradient { value, dx, dy }: Gradient<D::Points<Symbol>>,
    ) -> Color {
        let lod = LevelOfDetail::Gradients([D::extend(dx), D::extend(dy)], Symbol::splat(0.0));
        Symbol::sample(texture.into(), sampler, D::extend(value), lod, None)
    }

    fn sample_level<D: Dimension>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: D::Points<Symbol>,
        lod: Symbol,
    ) -> Color {
        Symbol::sample(texture.into(), sampler, D::extend(point), LevelOfDetail::Level(lod), None)
    }

    fn sample_level_offset<D: Grid>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: D::Points<Symbol>,
        lod: Symbol,
        offset: D::Texel,
    ) -> Color {
        let offset = Vec3::from(D::extend::<f32>(D::splat(D::to_floats(offset)))).as_ivec3();
        let (point, lod) = (D::extend(point), LevelOfDetail::Level(lod));
        Symbol::sample(texture.into(), sampler, point, lod, Some(offset))
    }

    #[track_caller]
    fn any(&self, _: MaskSymbol) -> bool {
        Symbol::may_be_needed()
    }

    fn name(&mut self, name: &str, value: &[Symbol]) {
        if self.wants_names {
            Symbol::name(name, value);
        }
    }

    fn wants_names(&self) -> bool {
        self.wants_names
    }
}
