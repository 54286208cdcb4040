//! What goes into a stage, and what comes out.

use naga::common::wgsl::TryToWgsl;
use naga::{
    Binding, BuiltIn, Handle, Interpolation, Sampling, ScalarKind, ShaderStage, Type, TypeInner,
};
use texmath::raster::MAX_VARYINGS;
use texmath_wgsl::Parsed;

use super::state::{Attribute, EntryPoint, Interface, Item, Lowering, Result, Scalars, Varying};
use crate::ir::Indeterminate;
use crate::ir::graph::Term;
use crate::ir::op::Input;
use crate::resource::BindingType;

/// An input or an output of a stage.
struct Field<'a> {
    name: &'a str,
    ty: &'a TypeInner,
    binding: &'a Binding,
}

impl EntryPoint {
    fn function(&self) -> &naga::Function {
        &self.module.entry_points[self.entry_point].function
    }

    fn fields<'a>(
        &'a self,
        name: Option<&'a str>,
        ty: Handle<Type>,
        binding: Option<&'a Binding>,
    ) -> Vec<Field<'a>> {
        match (binding, &self.module.types[ty].inner) {
            (Some(binding), ty) => vec![Field { name: name.unwrap_or_default(), ty, binding }],
            (None, TypeInner::Struct { members, .. }) => members
                .iter()
                .flat_map(|each| self.fields(each.name.as_deref(), each.ty, each.binding.as_ref()))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The fields of each parameter, with the line that it is on.
    fn inputs(&self, file: &Parsed) -> Vec<(Vec<Field<'_>>, u32)> {
        let function = self.function();
        let parameters = (0..).zip(&function.arguments).map(|(index, each)| {
            let expression = naga::Expression::FunctionArgument(index);
            let declared = function.expressions.fetch_if(|found| *found == expression);
            let line = declared.and_then(|handle| file.line(function.expressions.get_span(handle)));
            (self.fields(each.name.as_deref(), each.ty, each.binding.as_ref()), line.unwrap_or(1))
        });
        parameters.collect()
    }

    fn outputs(&self) -> Vec<Field<'_>> {
        self.function()
            .result
            .iter()
            .flat_map(|result| self.fields(None, result.ty, result.binding.as_ref()))
            .collect()
    }
}

impl Interface {
    /// With `is_multisampled`, it matters where in a pixel a varying is taken.
    pub fn new(
        file: &Parsed,
        [vertex, fragment]: &[EntryPoint; 2],
        is_multisampled: bool,
    ) -> Result<Self> {
        let is_depth = |field: &Field| *field.binding == Binding::BuiltIn(BuiltIn::FragDepth);
        let mut interface =
            Self { sets_depth: fragment.outputs().iter().any(is_depth), ..Self::default() };
        interface.add_resources(file, vertex)?;
        interface.add_resources(file, fragment)?;
        if let Some(global) = interface.storage.first() {
            let what = match global.ty {
                BindingType::StorageBuffer(_) => "`var<storage, read_write>`",
                _ => "a writable storage texture",
            };
            let what = format_args!("{what} in a vertex or fragment stage");
            return Err(file.unsupported(global.line, what));
        }
        for (fields, line) in vertex.inputs(file) {
            fields.iter().try_for_each(|field| interface.add_attribute(file, line, field))?;
        }
        let sent = vertex.outputs();
        for (fields, line) in fragment.inputs(file) {
            fields.iter().try_for_each(|field| {
                interface.add_varying(file, line, field, &sent, is_multisampled)
            })?;
        }
        Ok(interface)
    }

    fn add_attribute(&mut self, file: &Parsed, line: u32, field: &Field) -> Result<()> {
        let &Field { name, ty, binding: &Binding::Location { location, .. } } = field else {
            return Ok(());
        };
        if ty.scalar_kind() != Some(ScalarKind::Float) {
            return Err(file.unsupported(line, format_args!("the integer attribute `{name}`")));
        }
        self.attributes.push(Attribute { name: name.to_owned(), location, line });
        Ok(())
    }

    /// `sent` are the outputs of the vertex stage.
    fn add_varying(
        &mut self,
        file: &Parsed,
        line: u32,
        field: &Field,
        sent: &[Field],
        is_multisampled: bool,
    ) -> Result<()> {
        let &Binding::Location { location, interpolation, sampling, .. } = field.binding else {
            return Ok(());
        };
        let is_it = |other: &Field| match *other.binding {
            Binding::Location { location: at, interpolation: how, .. } => {
                (at, how, other.ty) == (location, interpolation, field.ty)
            }
            Binding::BuiltIn(_) => false,
        };
        if !sent.iter().any(is_it) {
            let like = format_args!("the location, type and interpolation of `{}`", field.name);
            return Err(file.error(line, format_args!("no output of the vertex stage has {like}")));
        }
        let unsupported = match (interpolation, sampling) {
            (Some(Interpolation::PerVertex), _) => "`per_vertex` interpolation",
            (_, Some(Sampling::Centroid)) if is_multisampled => "`centroid` with multisampling",
            (_, Some(Sampling::Sample)) if is_multisampled => "`sample` with multisampling",
            _ if self.varyings.len() == MAX_VARYINGS => {
                &format!("having more than {MAX_VARYINGS} varyings")
            }
            _ => {
                let interpolation = interpolation.unwrap_or(Interpolation::Perspective);
                self.varyings.push(Varying { location, interpolation });
                return Ok(());
            }
        };
        Err(file.unsupported(line, unsupported))
    }
}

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
        let is_compute = self.is_stage(ShaderStage::Compute);
        if is_compute {
            // Spare lanes must store nothing.
            self.set_mask(self.live);
        }
        let returned = self.inline(
            stage.function(),
            stage.info.get_entry_point(stage.entry_point),
            arguments,
        )?;
        if is_compute { Ok(Vec::new()) } else { self.outputs(&returned) }
    }

    /// The outputs of a vertex or a fragment stage, from what it `returned`.
    fn outputs(&self, returned: &[Term<'g>]) -> Result<Scalars<'g>> {
        let (is_vertex, varyings) = (self.is_stage(ShaderStage::Vertex), &self.interface.varyings);
        let mut outputs =
            vec![self.graph.word(0); if is_vertex { 4 + 4 * varyings.len() } else { 5 }];
        let (mut rest, mut has_color) = (returned, false);
        for Field { ty, binding, .. } in self.stage.outputs() {
            let own;
            (own, rest) = rest.split_at(self.count(ty)?);
            let start = match *binding {
                Binding::BuiltIn(BuiltIn::Position { .. }) => Some(0),
                Binding::BuiltIn(BuiltIn::FragDepth) => Some(4),
                Binding::BuiltIn(other) => return self.refuse_builtin(other),
                Binding::Location { blend_src: Some(_), .. } => return self.refuse("`@blend_src`"),
                Binding::Location { location, .. } if is_vertex => varyings
                    .iter()
                    .position(|each| each.location == location)
                    .map(|index| 4 + 4 * index),
                Binding::Location { location: 0, .. } => {
                    has_color = own.len() == 4 && ty.scalar_kind() == Some(ScalarKind::Float);
                    Some(0)
                }
                Binding::Location { location, .. } => {
                    return self.refuse(format_args!(
                        "a frame has one colour target, so the output at `@location({location})`"
                    ));
                }
            };
            start
                .into_iter()
                .for_each(|start| outputs[start..start + own.len()].copy_from_slice(own));
        }
        if !is_vertex && !has_color {
            return Err(self.file.error(
                self.graph.line.get(),
                "the fragment stage must return a `vec4f` at `@location(0)`",
            ));
        }
        outputs.extend((!is_vertex).then_some(self.discarded));
        Ok(outputs)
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
        let Interface { attributes, varyings, .. } = self.interface;
        let listed = |index: Option<usize>| index.expect("the interface lists them all");
        let input = match *binding {
            Binding::BuiltIn(BuiltIn::VertexIndex) => Input::VertexIndex,
            Binding::BuiltIn(BuiltIn::InstanceIndex) => Input::InstanceIndex,
            Binding::BuiltIn(BuiltIn::Position { .. }) => Input::Position(component),
            Binding::BuiltIn(BuiltIn::FrontFacing) => Input::FrontFacing,
            Binding::BuiltIn(other) => return self.refuse_builtin(other),
            Binding::Location { location, .. } if self.is_stage(ShaderStage::Vertex) => {
                Input::Attribute(
                    listed(attributes.iter().position(|each| each.location == location)),
                    component,
                )
            }
            Binding::Location { location, sampling, .. } => {
                let index = listed(varyings.iter().position(|each| each.location == location));
                if sampling == Some(Sampling::Either) {
                    return Ok(self.of_either_corner(index, component));
                }
                Input::Varying(index, component)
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
