//! Reporting the values of `let`s, `var`s and parameters, when a stage is lowered for tracing.

use naga::{Expression, Handle, TypeInner};

use super::state::{Address, Item, Lowering, Place, Result};
use crate::ir::graph::Term;
use crate::ir::op::{Label, Op, Purpose};

/// Of a longer array, only so many elements are reported.
const MAX_ELEMENTS: usize = 16;

impl<'g> Lowering<'g> {
    /// Whether the function is one of the user's, and its names are wanted.
    fn is_traced(&self) -> bool {
        let body = &self.call().function.body;
        self.graph.purpose == Purpose::Trace
            && body.span_iter().any(|(_, &span)| self.file.line(span).is_some())
    }

    /// Names those expressions that no statement emits: parameters, and a `let` of a constant.
    pub(super) fn name_parameters(&mut self) -> Result<()> {
        let function = self.call().function;
        for &handle in function.named_expressions.keys() {
            if self.is_traced() && function.expressions[handle].needs_pre_emit() {
                self.at(function.expressions.get_span(handle));
                if !matches!(function.expressions[handle], Expression::LocalVariable(_)) {
                    self.name_expression(handle)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn name_expression(&mut self, handle: Handle<Expression>) -> Result<()> {
        // naga's name for what is assigned to `_`.
        let name =
            self.call().function.named_expressions.get(&handle).filter(|name| *name != "phony");
        if let Some(name) = name.filter(|_| self.is_traced()).cloned()
            && let Item::Scalars(scalars) = self.item(handle)?
        {
            self.name(name, self.type_of(handle), &scalars)?;
        }
        Ok(())
    }

    /// Names the whole of the variable that `place` is in.
    pub(super) fn name_variable(&mut self, place: &Place<'g>) -> Result<()> {
        if let Place::Slots { variable, .. }
        | Place::Memory(Address { variable: Some(variable), .. }) = place
            && let Some(name) = variable.name.filter(|_| self.is_traced())
        {
            let ty = self.inner(variable.ty);
            let scalars = match place {
                Place::Slots { .. } => self.slots[variable.slots.clone()].to_vec(),
                Place::Memory(_) => self.read(&self.private_address(variable.clone()), ty)?,
            };
            self.name(name.to_owned(), ty, &scalars)?;
        }
        Ok(())
    }

    fn name(&mut self, name: String, ty: &TypeInner, mut scalars: &[Term<'g>]) -> Result<()> {
        let element = match *ty {
            TypeInner::Scalar(scalar) | TypeInner::Vector { scalar, .. } => {
                let label = Label { name, line: Some(self.graph.line.get()), kind: scalar.kind };
                let op = Op::Name(self.labels.insert_full(label).0 as u32);
                self.graph.push(op, &[&[self.mask()], scalars].concat(), &[]);
                return Ok(());
            }
            TypeInner::Struct { ref members, .. } => {
                for member in members {
                    let (ty, own);
                    ty = self.inner(member.ty);
                    (own, scalars) = scalars.split_at(self.count(ty)?);
                    self.name(
                        format!("{name}.{}", member.name.as_deref().unwrap_or("_")),
                        ty,
                        own,
                    )?;
                }
                return Ok(());
            }
            TypeInner::Matrix { rows, scalar, .. } => &TypeInner::Vector { size: rows, scalar },
            TypeInner::Array { base, .. } => self.inner(base),
            _ => return Ok(()),
        };
        let mut elements = scalars.chunks(self.count(element)?).take(MAX_ELEMENTS).enumerate();
        elements.try_for_each(|(index, own)| self.name(format!("{name}[{index}]"), element, own))
    }
}
