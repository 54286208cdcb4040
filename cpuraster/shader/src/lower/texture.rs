//! Derivatives, and the texture built-ins that take a sampler.

use naga::{DerivativeAxis, DerivativeControl, Expression, Handle, SampleLevel, ScalarKind};
use texmath::{SampleType, ViewDimension};

use super::operators::convert;
use super::state::{Lowering, Result, Scalars, zip};
use crate::ir::Indeterminate;
use crate::ir::graph::Term;
use crate::ir::op::{Op, Purpose, SampleKind, Sampling};

impl<'g> Lowering<'g> {
    pub(super) fn derivative(
        &self,
        value: Term<'g>,
        axis: DerivativeAxis,
        control: DerivativeControl,
    ) -> Term<'g> {
        let is_fine = control == DerivativeControl::Fine;
        let along = |is_down| value.apply(Op::Derivative { is_down, is_fine });
        let derivative = match axis {
            DerivativeAxis::X => along(false),
            DerivativeAxis::Y => along(true),
            DerivativeAxis::Width => along(false).abs() + along(true).abs(),
        };
        let others = [0.0, 1.0, -0.1].map(|number| value.lift(number));
        derivative.indeterminate_among(Indeterminate::Divergence, self.has_quad_diverged(), others)
    }

    /// Whether some pixels of the lane's quad are here, and others are not.
    fn has_quad_diverged(&self) -> Term<'g> {
        let step = |of: Term<'g>, is_down| of.apply(Op::Derivative { is_down, is_fine: true });
        let is_here = self.mask() & 1.0;
        let (across, down) = (step(is_here, false), step(is_here, true));
        !(across | down | step(across, true)).abs().equals(0.0)
    }

    /// A scalar of any type, as a float.
    fn number(&mut self, expression: Handle<Expression>) -> Result<Term<'g>> {
        Ok(convert(self.scalars(expression)?[0], self.kind_of(expression), ScalarKind::Float))
    }

    pub(super) fn sample(&mut self, expression: &Expression) -> Result<Scalars<'g>> {
        let &Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge,
        } = expression
        else {
            unreachable!("it is called for samples")
        };
        let (ty, zero) = (self.texture_type(image), self.graph.float(0.0));
        let sampling = Sampling {
            texture: self.resource(image)?,
            sampler: Some(self.resource(sampler)?),
            is_unfiltered: gather.is_some(),
            offset: offset.map(|offset| self.offset(offset)).transpose()?,
            kind: match (gather, depth_ref) {
                (Some(channel), _) if ty.is_integer() => SampleKind::IntegerGather(channel as u8),
                (_, Some(_)) => SampleKind::Compare,
                _ if ty.dimension == ViewDimension::CubeArray => SampleKind::CubeArray,
                _ => SampleKind::Plain,
            },
        };
        let layer = array_index.map(|index| self.number(index)).transpose()?;
        let reference = depth_ref.map(|depth| self.number(depth)).transpose()?;
        let mut point = self.scalars(coordinate)?;
        if ty.dimension.is_cube() {
            point = with_zero_marked(&point);
        }
        let sides = self.size(image, zero)?.into_iter();
        let half_texel: Vec<_> =
            sides.map(|side| zero.lift(0.5) / side.apply(Op::FromInt)).collect();
        let at = |this: &mut Self, mut point: Scalars<'g>, steps: &[Scalars<'g>], last| {
            point.extend(layer);
            let vectors: Vec<_> = [&point].into_iter().chain(steps).collect();
            this.sample_op(sampling, &vectors, last, reference)
        };
        match gather {
            Some(_) if ty.is_integer() => return Ok(at(self, point, &[], zero)),
            Some(channel) => {
                let corners = match ty.dimension.is_cube() {
                    true => corners_on_cube(&point, half_texel[0]),
                    false => CORNERS.map(|[x, y]| {
                        vec![point[0] + half_texel[0] * x, point[1] + half_texel[1] * y]
                    }),
                };
                return Ok(corners.map(|it| at(self, it, &[], zero)[channel as usize]).to_vec());
            }
            None => {}
        }
        if clamp_to_edge {
            point =
                zip(&[point, half_texel], |[at, margin, ..]| at.clamp(margin, margin.complement()));
        }
        let (steps, last) = self.level_of_detail(level, &point)?;
        let mut color = at(self, point, &steps, last);
        color.truncate(if ty.sample_type == SampleType::Depth { 1 } else { 4 });
        Ok(color)
    }

    /// Two gradients and a bias, or none and a level.
    fn level_of_detail(
        &mut self,
        level: SampleLevel,
        point: &[Term<'g>],
    ) -> Result<(Vec<Scalars<'g>>, Term<'g>)> {
        let zero = self.graph.float(0.0);
        let steps = |this: &Self| {
            let step = |axis, x| this.derivative(x, axis, DerivativeControl::None);
            let axes = [DerivativeAxis::X, DerivativeAxis::Y];
            axes.map(|axis| point.iter().map(|&x| step(axis, x)).collect()).to_vec()
        };
        Ok(match level {
            SampleLevel::Zero => (Vec::new(), zero),
            SampleLevel::Exact(level) => (Vec::new(), self.number(level)?),
            SampleLevel::Gradient { x, y } => (vec![self.scalars(x)?, self.scalars(y)?], zero),
            SampleLevel::Auto => (steps(self), zero),
            SampleLevel::Bias(bias) => (steps(self), self.number(bias)?),
        })
    }

    fn offset(&mut self, offset: Handle<Expression>) -> Result<[i32; 3]> {
        let offset = self.scalars(offset)?;
        Ok([0, 1, 2].map(|axis| offset.get(axis).and_then(|x| x.constant()).unwrap_or(0) as i32))
    }

    /// An [`Op::Sample`] of a point and any gradients, and a last number.
    pub(super) fn sample_op(
        &mut self,
        sampling: Sampling,
        vectors: &[&Scalars<'g>],
        last: Term<'g>,
        reference: Option<Term<'g>>,
    ) -> Scalars<'g> {
        let (graph, zero) = (self.graph, self.graph.float(0.0));
        let component = |vector: &Scalars<'g>, axis| vector.get(axis).copied().unwrap_or(zero);
        let padded =
            vectors.iter().flat_map(|vector| [0, 1, 2].map(|axis| component(vector, axis)));
        let mut reads: Vec<_> = padded.chain([last]).collect();
        if sampling.kind != SampleKind::Plain {
            reads.extend([component(vectors[0], 3), reference.unwrap_or(zero)]);
        }
        if graph.purpose == Purpose::Trace {
            graph.push(Op::Reach, &[self.mask()], &[]);
        }
        let color = graph.run::<4>(Op::Sample(self.samplings.len() as u32), &reads);
        self.samplings.push(sampling);
        color.map(Term::read_as_float).to_vec()
    }
}

/// A cube's `direction`, which meets no face if it is zero.
fn with_zero_marked<'g>(direction: &[Term<'g>]) -> Scalars<'g> {
    let largest = direction[0].abs().max(direction[1].abs()).max(direction[2].abs());
    let is_zero = largest.less_than(f32::MIN_POSITIVE);
    let others = [[9.0, -2.0, 1.0], [1.0, -9.0, 8.0], [-2.0, 1.0, -9.0]];
    let marked = direction.iter().zip(others).map(|(x, others)| {
        x.indeterminate_among(
            Indeterminate::ZeroDirection,
            is_zero,
            others.map(|it: f32| x.lift(it)),
        )
    });
    marked.collect()
}

/// The texels of a gather are the nearest ones to four points half a texel away, in this order.
const CORNERS: [[f32; 2]; 4] = [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]];

/// Those points on the face that `direction` meets, whose axes are Vulkan's.
fn corners_on_cube<'g>(direction: &[Term<'g>], half_texel: Term<'g>) -> [Scalars<'g>; 4] {
    let (x, y, z) = (direction[0], direction[1], direction[2]);
    let is_z = x.abs().max(y.abs()).at_most(z.abs());
    let is_y = x.abs().at_most(y.abs()).and_not(is_z);
    let (is_x, major) = (!(is_y | is_z), is_z.select(z, is_y.select(y, x)));
    // A face is 2 wide, times the major axis.
    let (signed, step) = (major * half_texel * 2.0, major.abs() * half_texel * 2.0);
    CORNERS.map(|[u, v]| {
        vec![
            x + (is_z.select(signed, step) * u).and_not(is_x),
            y - (step * v).and_not(is_y),
            z + (signed * is_x.select(-u, v)).and_not(is_z),
        ]
    })
}
