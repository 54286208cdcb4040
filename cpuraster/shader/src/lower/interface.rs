//! Listing a pipeline's attributes and varyings.

use std::sync::Arc;

use naga::{Binding, BuiltIn, Handle, Interpolation, Sampling, ScalarKind, Type, TypeInner};
use texmath::raster::MAX_VARYINGS;
use texmath_wgsl::Parsed;

use super::state::{Attribute, EntryPoint, Interface, Result, Varying};
use crate::resource::BindingType;

/// An input or an output of a stage.
pub struct Field<'a> {
    name: &'a str,
    pub ty: &'a TypeInner,
    pub binding: &'a Binding,
}

impl Field<'_> {
    fn is(&self, builtin: BuiltIn) -> bool {
        *self.binding == Binding::BuiltIn(builtin)
    }

    fn is_per_sample(&self) -> bool {
        self.is(BuiltIn::SampleIndex)
            || matches!(self.binding, Binding::Location { sampling: Some(Sampling::Sample), .. })
    }
}

impl EntryPoint {
    pub(super) fn function(&self) -> &naga::Function {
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
    pub(super) fn inputs(&self, file: &Parsed) -> Vec<(Vec<Field<'_>>, u32)> {
        let function = self.function();
        let parameters = (0..).zip(&function.arguments).map(|(index, each)| {
            let expression = naga::Expression::FunctionArgument(index);
            let declared = function.expressions.fetch_if(|found| *found == expression);
            let line = declared.and_then(|handle| file.line(function.expressions.get_span(handle)));
            (self.fields(each.name.as_deref(), each.ty, each.binding.as_ref()), line.unwrap_or(1))
        });
        parameters.collect()
    }

    pub(super) fn outputs(&self) -> Vec<Field<'_>> {
        self.function()
            .result
            .iter()
            .flat_map(|result| self.fields(None, result.ty, result.binding.as_ref()))
            .collect()
    }
}

impl Interface {
    /// Adds all that a vertex and a fragment stage take, and pass from one to the other.
    pub fn add_stages(
        &mut self,
        [vertex_file, file]: &[Arc<Parsed>; 2],
        [vertex, fragment]: &[EntryPoint; 2],
    ) -> Result<()> {
        self.add_resources(vertex_file, vertex)?;
        self.refuse_storage(vertex_file)?;
        self.add_resources(file, fragment)?;
        if self.is_for_frame {
            self.refuse_storage(file)?;
        }
        for (fields, line) in vertex.inputs(vertex_file) {
            fields.iter().try_for_each(|field| self.add_attribute(vertex_file, line, field))?;
        }
        let sent = vertex.outputs();
        for (fields, line) in fragment.inputs(file) {
            fields.iter().try_for_each(|field| self.add_varying(file, line, field, &sent))?;
            self.is_per_sample |= self.is_multisampled && fields.iter().any(Field::is_per_sample);
        }
        if let Some(field) = sent.iter().find(|field| field.is(BuiltIn::ClipDistances)) {
            let (first, count) = (self.varyings.len(), field.ty.size(vertex.module.to_ctx()) / 4);
            self.clip_distances = 4 * first..4 * first + count as usize;
            for _ in 0..count.div_ceil(4) {
                self.push_varying(vertex_file, 1, None, Interpolation::Perspective)?;
            }
        }
        let sets = |builtin| fragment.outputs().iter().any(|field| field.is(builtin));
        self.sets_depth = sets(BuiltIn::FragDepth);
        self.sets_sample_mask = sets(BuiltIn::SampleMask) || !self.clip_distances.is_empty();
        Ok(())
    }

    fn refuse_storage(&self, file: &Parsed) -> Result<()> {
        let Some(global) = self.storage.first() else { return Ok(()) };
        let what = match global.ty {
            BindingType::StorageBuffer(_) => "`var<storage, read_write>`",
            _ => "a writable storage texture",
        };
        let stage = if self.is_for_frame { "vertex or fragment" } else { "vertex" };
        Err(file.unsupported(global.line, format_args!("{what} in a {stage} stage")))
    }

    fn add_attribute(&mut self, file: &Parsed, line: u32, field: &Field) -> Result<()> {
        let &Field { name, ty, binding: &Binding::Location { location, .. } } = field else {
            return Ok(());
        };
        if self.is_for_frame && ty.scalar_kind() != Some(ScalarKind::Float) {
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
        // wgpu has checked a pipeline's, by looser rules.
        if self.is_for_frame && !sent.iter().any(is_it) {
            let like = format_args!("the location, type and interpolation of `{}`", field.name);
            return Err(file.error(line, format_args!("no output of the vertex stage has {like}")));
        }
        let is_limited = self.is_for_frame && self.is_multisampled;
        let unsupported = match (interpolation.unwrap_or(Interpolation::Perspective), sampling) {
            (Interpolation::PerVertex, _) => "`per_vertex` interpolation",
            (_, Some(Sampling::Centroid)) if is_limited => "`centroid` with multisampling",
            (_, Some(Sampling::Sample)) if is_limited => "`sample` with multisampling",
            (how, _) => return self.push_varying(file, line, Some(location), how),
        };
        Err(file.unsupported(line, unsupported))
    }

    fn push_varying(
        &mut self,
        file: &Parsed,
        line: u32,
        location: Option<u32>,
        interpolation: Interpolation,
    ) -> Result<()> {
        if self.varyings.len() == MAX_VARYINGS {
            let what = format_args!("having more than {MAX_VARYINGS} varyings");
            return Err(file.unsupported(line, what));
        }
        self.varyings.push(Varying { location, interpolation });
        Ok(())
    }
}
