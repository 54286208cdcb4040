//! Expressions.

use naga::{Expression, Handle, Literal, RelationalFunction, Scalar};

use super::operators::{bitcast, convert, unary};
use super::state::{Item, Lowering, Result, Scalars, variant_name, zip};

impl<'g> Lowering<'g> {
    /// Evaluates an expression here, for those after it to use.
    pub(super) fn emit(&mut self, handle: Handle<Expression>) -> Result<()> {
        self.at(self.call().function.expressions.get_span(handle));
        let item = self.evaluate(handle)?;
        self.define(handle, item)
    }

    pub(super) fn define(&mut self, handle: Handle<Expression>, item: Item<'g>) -> Result<()> {
        self.charge(if let Item::Scalars(scalars) = &item { scalars.len() } else { 1 })?;
        self.calls.last_mut().expect("statements are in a function").items.insert(handle, item);
        self.name_expression(handle)
    }

    /// What an expression gave. Constants, arguments and variables are never emitted.
    pub(super) fn item(&mut self, handle: Handle<Expression>) -> Result<Item<'g>> {
        match self.call().items.get(&handle) {
            Some(item) => Ok(item.clone()),
            None => self.evaluate(handle),
        }
    }

    pub(super) fn scalars(&mut self, handle: Handle<Expression>) -> Result<Scalars<'g>> {
        match self.item(handle)? {
            Item::Scalars(scalars) => Ok(scalars),
            _ => self.refuse("a pointer or a resource as a value"),
        }
    }

    fn evaluate(&mut self, handle: Handle<Expression>) -> Result<Item<'g>> {
        Ok(match self.call().function.expressions[handle] {
            Expression::Access { base, index } => {
                let index = self.scalars(index)?[0];
                self.element(base, index)?
            }
            Expression::AccessIndex { base, index } => self.member(base, index)?,
            Expression::FunctionArgument(index) => self.call().arguments[index as usize].clone(),
            Expression::LocalVariable(local) => {
                Item::Pointer(self.call().locals[local.index()].clone())
            }
            Expression::GlobalVariable(global) => match self.globals.get(&global) {
                Some(item) => item.clone(),
                None => return self.refuse("a variable that is outside the stage's interface"),
            },
            ref expression @ (Expression::Binary { .. }
            | Expression::Math { .. }
            | Expression::As { .. }
            | Expression::Derivative { .. }) => {
                let exact = self.compute(expression)?;
                Item::Scalars(self.rounded(exact, self.type_of(handle)))
            }
            ref expression => Item::Scalars(self.compute(expression)?),
        })
    }

    fn compute(&mut self, expression: &Expression) -> Result<Scalars<'g>> {
        Ok(match *expression {
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.scalars(vector)?;
                pattern[..size as usize]
                    .iter()
                    .map(|&component| vector[component as usize])
                    .collect()
            }
            Expression::Load { pointer } => self.load(pointer)?,
            Expression::Unary { op, expr } => {
                let kind = self.kind_of(expr);
                self.scalars(expr)?.into_iter().map(|value| unary(op, kind, value)).collect()
            }
            Expression::Binary { op, left, right } => self.binary(op, left, right)?,
            Expression::Select { condition, accept, reject } => {
                let arguments =
                    [self.scalars(condition)?, self.scalars(accept)?, self.scalars(reject)?];
                zip(&arguments, |[condition, accept, reject, _]| condition.select(accept, reject))
            }
            Expression::Derivative { axis, ctrl, expr } => self
                .scalars(expr)?
                .into_iter()
                .map(|value| self.derivative(value, axis, ctrl))
                .collect(),
            Expression::Relational { fun, argument } => {
                let is_all = fun == RelationalFunction::All;
                let components = self.scalars(argument)?.into_iter();
                components.reduce(|a, b| if is_all { a & b } else { a | b }).into_iter().collect()
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let handles = [Some(arg), arg1, arg2, arg3].into_iter().flatten();
                let arguments =
                    handles.map(|each| self.scalars(each)).collect::<Result<Vec<_>>>()?;
                self.math(fun, self.type_of(arg), &arguments)?
            }
            Expression::As { expr, target } => {
                self.check(target)?;
                let from = self.kind_of(expr);
                self.scalars(expr)?
                    .into_iter()
                    .map(|value| convert(value, from, target.kind))
                    .collect()
            }
            Expression::Bitcast { expr, ty } => {
                self.count(self.inner(ty))?;
                let types = [self.type_of(expr).scalar(), self.inner(ty).scalar()];
                bitcast(self.scalars(expr)?, types)
            }
            Expression::ArrayLength(array) => vec![self.array_length(array)?],
            Expression::ImageSample { .. } => self.sample(expression)?,
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                self.load_texel(image, coordinate, array_index.or(sample), level)?
            }
            Expression::ImageQuery { image, query } => self.query(image, query)?,
            _ => self.construct_value(expression, Self::scalars)?,
        })
    }

    /// One of the module's constant expressions.
    pub(super) fn constant(&mut self, handle: Handle<Expression>) -> Result<Scalars<'g>> {
        self.construct_value(&self.module.global_expressions[handle], Self::constant)
    }

    /// The expressions that naga leaves of a constant. `part` gives those that they refer to.
    fn construct_value(
        &mut self,
        expression: &Expression,
        part: fn(&mut Self, Handle<Expression>) -> Result<Scalars<'g>>,
    ) -> Result<Scalars<'g>> {
        Ok(match *expression {
            Expression::Literal(Literal::F32(number)) => {
                vec![self.graph.float(number).read_as_float()]
            }
            Expression::Literal(Literal::F16(number)) => {
                self.check(Scalar::F16)?;
                vec![self.graph.float(number.to_f32())]
            }
            Expression::Literal(literal) => vec![self.graph.word(match literal {
                Literal::U32(number) => number,
                Literal::I32(number) => number as u32,
                Literal::Bool(is_true) => u32::from(is_true).wrapping_neg(),
                _ => return self.check(literal.scalar()).map(|()| Vec::new()),
            })],
            Expression::Constant(constant) => {
                self.constant(self.module.constants[constant].init)?
            }
            Expression::ZeroValue(ty) => self.zeros(ty)?,
            Expression::Splat { size, value } => part(self, value)?.repeat(size as usize),
            Expression::Compose { ty, ref components } => {
                self.charge(self.count(self.inner(ty))?)?;
                components
                    .iter()
                    .map(|&each| part(self, each))
                    .collect::<Result<Vec<_>>>()?
                    .concat()
            }
            ref other => {
                return self.refuse(format_args!("the expression `{}`", variant_name(other)));
            }
        })
    }
}
