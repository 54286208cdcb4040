//! What goes into a stage, and what comes out.

use naga::common::wgsl::TryToWgsl;
use naga::{Binding, BuiltIn, Sampling, ScalarKind, ShaderStage};
use texmath::raster::MAX_COLOR_TARGETS;

use super::interface::Field;
use super::state::{Interface, Item, Lowering, Result, Scalars};
use crate::ir::Indeterminate;
use crate::ir::graph::Term;
use crate::ir::op::Input;

impl<'g> Lowering<'g> {
    fn is_stage(&self, kind: ShaderStage) -> bool {
        self.module.entry_points[self.stage.entry_point].stage == kind
    }

    /// Lowers the whole stage, and returns its [outputs](crate::ir::Code::outputs).
    pub(super) fn entry_point(&mut self) -> Result<Scalars<'g>> {
        let (stage, mut arguments) = (self.stage, Vec::new());
        for (fields, line) in stage.inputs(self.file) {
            self.graph.line.set(line);
            let fields =
                fields.iter().map(|field| self.input(field)).collect::<Result<Vec<_>>>()?;
            arguments.push(Item::Scalars(fields.concat()));
        }
        let mut unclipped = self.graph.word(u32::MAX);
        if self.is_stage(ShaderStage::Compute) {
            // Spare lanes must store nothing.
            self.set_mask(self.live);
        } else if self.is_stage(ShaderStage::Fragment) {
            unclipped = self.clip();
            let has_storage = !self.interface.storage.is_empty();
            self.coverage = has_storage.then(|| self.receive(Input::Coverage));
        }
        let info = stage.info.get_entry_point(stage.entry_point);
        let returned = self.inline(stage.function(), info, arguments)?;
        let (mut fields, mut rest) = (Vec::new(), &returned[..]);
        for field in stage.outputs() {
            let own = rest.split_off(..self.count(field.ty)?).expect("it returned each field");
            fields.push((field, own));
        }
        match self.module.entry_points[stage.entry_point].stage {
            ShaderStage::Vertex => self.vertex_outputs(&fields),
            ShaderStage::Fragment => self.fragment_outputs(&fields, unclipped),
            _ => Ok(Vec::new()),
        }
    }

    fn vertex_outputs(&self, fields: &[(Field, &[Term<'g>])]) -> Result<Scalars<'g>> {
        let Interface { varyings, clip_distances, is_for_frame, .. } = self.interface;
        let mut outputs = vec![self.graph.word(0); 4 + 4 * varyings.len()];
        for (field, own) in fields {
            let start = match *field.binding {
                Binding::BuiltIn(BuiltIn::Position { .. }) => 0,
                Binding::BuiltIn(BuiltIn::ClipDistances) if !is_for_frame => {
                    4 + clip_distances.start
                }
                // Only a translation from another language has it, and a point is always one pixel.
                Binding::BuiltIn(BuiltIn::PointSize) => continue,
                Binding::BuiltIn(other) => return self.refuse_builtin(other),
                Binding::Location { location, .. } => {
                    match varyings.iter().position(|each| each.location == Some(location)) {
                        Some(index) => 4 + 4 * index,
                        None => continue,
                    }
                }
            };
            outputs[start..][..own.len()].copy_from_slice(own);
        }
        Ok(outputs)
    }

    /// `unclipped` has a bit for each sample that no clip distance drops.
    fn fragment_outputs(
        &self,
        fields: &[(Field, &[Term<'g>])],
        unclipped: Term<'g>,
    ) -> Result<Scalars<'g>> {
        let (zero, is_for_frame) = (self.graph.word(0), self.interface.is_for_frame);
        let (mut colors, mut depth, mut mask) = (vec![zero; 4], zero, unclipped);
        let mut has_color = false;
        for (field, own) in fields {
            let slot = match *field.binding {
                Binding::BuiltIn(BuiltIn::FragDepth) => {
                    depth = own[0];
                    continue;
                }
                Binding::BuiltIn(BuiltIn::SampleMask) if !is_for_frame => {
                    mask = mask & own[0];
                    continue;
                }
                Binding::BuiltIn(other) => return self.refuse_builtin(other),
                Binding::Location { blend_src: Some(_), .. } if is_for_frame => {
                    return self.refuse("`@blend_src`");
                }
                Binding::Location { location: location @ 1.., .. } if is_for_frame => {
                    return self.refuse(format_args!(
                        "a frame has one colour target, so the output at `@location({location})`"
                    ));
                }
                // With two sources there is one target, so the second takes the next one's place.
                Binding::Location { location, blend_src, .. } => blend_src.unwrap_or(location),
            } as usize;
            if slot >= MAX_COLOR_TARGETS {
                return self.refuse(format_args!("the output at `@location({slot})`"));
            }
            has_color = own.len() == 4 && field.ty.scalar_kind() == Some(ScalarKind::Float);
            colors.resize(colors.len().max(4 * slot + 4), zero);
            colors[4 * slot..][..own.len()].copy_from_slice(own);
        }
        let (first, others) = colors.split_at(4);
        match (is_for_frame, has_color) {
            (false, _) => Ok([first, &[depth, self.discarded, mask], others].concat()),
            (true, true) => Ok([first, &[depth, self.discarded]].concat()),
            (true, false) => Err(self.file.error(
                self.graph.line.get(),
                "the fragment stage must return a `vec4f` at `@location(0)`",
            )),
        }
    }

    /// What a function returns. If that is a stage's output, a NaN in it is indeterminate.
    pub(super) fn returned(&self, mut scalars: Scalars<'g>) -> Scalars<'g> {
        let mut rest = &mut scalars[..];
        for field in self.stage.outputs().iter().filter(|_| self.calls.len() == 1) {
            let own;
            (own, rest) = rest.split_at_mut(self.count(field.ty).unwrap_or(0));
            for scalar in
                own.iter_mut().filter(|_| field.ty.scalar_kind() == Some(ScalarKind::Float))
            {
                *scalar = scalar.indeterminate(Indeterminate::NotANumber, !scalar.equals(*scalar));
            }
        }
        scalars
    }

    fn input(&mut self, field: &Field) -> Result<Scalars<'g>> {
        if let &Binding::BuiltIn(builtin) = field.binding
            && self.is_stage(ShaderStage::Compute)
        {
            return self
                .place_in_dispatch(builtin)
                .map_or_else(|| self.refuse_builtin(builtin), Ok);
        }
        let components =
            (0..self.count(field.ty)?).map(|index| self.component(field.binding, index));
        let scalars = components.collect::<Result<_>>()?;
        Ok(self.rounded(scalars, field.ty))
    }

    fn component(&mut self, binding: &Binding, component: usize) -> Result<Term<'g>> {
        let Interface { attributes, varyings, is_for_frame, .. } = self.interface;
        let listed = |index: Option<usize>| index.expect("the interface lists them all");
        let input = match *binding {
            Binding::BuiltIn(BuiltIn::VertexIndex) => Input::VertexIndex,
            Binding::BuiltIn(BuiltIn::InstanceIndex) => Input::InstanceIndex,
            Binding::BuiltIn(BuiltIn::Position { .. }) => Input::Position(component),
            Binding::BuiltIn(BuiltIn::FrontFacing) => Input::FrontFacing,
            Binding::BuiltIn(BuiltIn::SampleMask) if !is_for_frame => Input::Coverage,
            Binding::BuiltIn(BuiltIn::SampleIndex) if !is_for_frame => Input::SampleIndex,
            Binding::BuiltIn(BuiltIn::PrimitiveIndex) if !is_for_frame => Input::PrimitiveIndex,
            Binding::BuiltIn(other) => return self.refuse_builtin(other),
            Binding::Location { location, .. } if self.is_stage(ShaderStage::Vertex) => {
                Input::Attribute(
                    listed(attributes.iter().position(|each| each.location == location)),
                    component,
                )
            }
            Binding::Location { location, sampling, .. } => {
                let index = listed(varyings.iter().position(|it| it.location == Some(location)));
                if sampling == Some(Sampling::Either) {
                    return Ok(self.of_either_corner(index, component));
                }
                let value = self.receive(Input::Varying(index, component));
                let is_centroid = sampling == Some(Sampling::Centroid);
                return Ok(if is_centroid { self.at_centroid(value) } else { value });
            }
        };
        Ok(self.receive(input))
    }

    fn of_either_corner(&mut self, varying: usize, component: usize) -> Term<'g> {
        let [first, second, third] =
            [0, 1, 2].map(|corner| self.receive(Input::Corner { varying, component, corner }));
        // A line's last vertex is its second, and its first stands in for a third.
        let last = third.same_bits(first).select(second, third);
        first.indeterminate_among(Indeterminate::EitherVertex, !last.same_bits(first), [last; 3])
    }

    fn refuse_builtin<T>(&self, builtin: BuiltIn) -> Result<T> {
        self.refuse(format_args!("`@builtin({})`", builtin.to_wgsl_for_diagnostics()))
    }
}
