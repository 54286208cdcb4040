//! Derivatives, and the texture built-ins.

use naga::{
    DerivativeAxis, DerivativeControl, Expression, Handle, ImageDimension, ImageQuery, SampleLevel,
    TypeInner,
};

use super::state::zip;
use super::state::{Item, Lowering, Result, Scalars};
use crate::ir::Indeterminate;
use crate::ir::graph::Term;
use crate::ir::op::{Op, Purpose, Sampling};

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

    fn resource(&mut self, expression: Handle<Expression>) -> Result<u32> {
        match self.item(expression)? {
            Item::Resource(resource) => Ok(resource),
            _ => self.refuse("`binding_array`"),
        }
    }

    fn dimension(&self, image: Handle<Expression>) -> ImageDimension {
        match *self.type_of(image) {
            TypeInner::Image { dim, .. } => dim,
            _ => ImageDimension::D2,
        }
    }

    fn level_count(&self, resource: u32) -> Term<'g> {
        self.graph.apply(Op::Size { resource, axis: 3 }, &[])
    }

    fn size(&mut self, image: Handle<Expression>, level: Term<'g>) -> Result<Scalars<'g>> {
        let (resource, axes) = (
            self.resource(image)?,
            if self.dimension(image) == ImageDimension::D3 { 3 } else { 2 },
        );
        let side = |axis| self.graph.apply(Op::Size { resource, axis }, &[]);
        Ok((0..axes).map(|axis| side(axis).shift_right(level, false).int_max(1u32, true)).collect())
    }

    /// A level that the texture has, and whether the one that was asked for is not.
    fn level(
        &mut self,
        image: Handle<Expression>,
        level: Option<Handle<Expression>>,
    ) -> Result<(Term<'g>, Term<'g>)> {
        let Some(level) = level else { return Ok((self.graph.word(0), self.graph.word(0))) };
        let (level, resource) = (self.scalars(level)?[0], self.resource(image)?);
        let count = self.level_count(resource);
        Ok((level.int_min(count.minus(1u32), false), !level.int_less(count, false)))
    }

    pub(super) fn query(
        &mut self,
        image: Handle<Expression>,
        query: ImageQuery,
    ) -> Result<Scalars<'g>> {
        let ImageQuery::Size { level } = query else {
            return self.resource(image).map(|resource| vec![self.level_count(resource)]);
        };
        let ((level, is_outside), others) =
            (self.level(image, level)?, [0, 2, 64].map(|size| self.graph.word(size)));
        let size = self.size(image, level)?.into_iter();
        Ok(size
            .map(|side| {
                side.indeterminate_among(Indeterminate::TexelOutOfBounds, is_outside, others)
            })
            .collect())
    }

    /// `textureLoad`.
    pub(super) fn texel(
        &mut self,
        image: Handle<Expression>,
        coordinate: Handle<Expression>,
        level: Option<Handle<Expression>>,
    ) -> Result<Scalars<'g>> {
        let (level, is_outside) = self.level(image, level)?;
        let (arguments, float) = ([self.scalars(coordinate)?, self.size(image, level)?], |x| {
            Term::apply(x, Op::FromInt)
        });
        let point = zip(&arguments, |[texel, side, ..]| (float(texel) + 0.5) / float(side));
        let sides = zip(&arguments, |[texel, side, ..]| !texel.int_less(side, false));
        let is_outside = sides.into_iter().fold(is_outside, |a, b| a | b);
        let sampling = Sampling {
            texture: self.resource(image)?,
            sampler: None,
            is_unfiltered: true,
            offset: None,
        };
        let others = [0.0, 1.0, 0.5].map(|number| self.graph.float(number));
        let color = self.read(sampling, &[&point], float(level)).into_iter();
        Ok(color
            .map(|channel| {
                channel.indeterminate_among(Indeterminate::TexelOutOfBounds, is_outside, others)
            })
            .collect())
    }

    pub(super) fn sample(&mut self, expression: &Expression) -> Result<Scalars<'g>> {
        let &Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            offset,
            level,
            clamp_to_edge,
            ..
        } = expression
        else {
            unreachable!("it is called for samples")
        };
        let (graph, mut point) = (self.graph, self.scalars(coordinate)?);
        let sampling = Sampling {
            texture: self.resource(image)?,
            sampler: Some(self.resource(sampler)?),
            is_unfiltered: gather.is_some(),
            offset: offset.map(|offset| self.offset(offset)).transpose()?,
        };
        let zero = graph.float(0.0);
        if self.dimension(image) == ImageDimension::Cube {
            point = with_zero_marked(&point);
        }
        let half_texel = self
            .size(image, zero)?
            .into_iter()
            .map(|side| graph.float(0.5) / side.apply(Op::FromInt));
        let half_texel: Vec<_> = half_texel.collect();
        if let Some(channel) = gather {
            let corners = match self.dimension(image) {
                ImageDimension::Cube => corners_on_cube(&point, half_texel[0]),
                _ => CORNERS
                    .map(|[x, y]| vec![point[0] + half_texel[0] * x, point[1] + half_texel[1] * y]),
            };
            return Ok(corners
                .map(|corner| self.read(sampling, &[&corner], zero)[channel as usize])
                .to_vec());
        }
        if clamp_to_edge {
            point =
                zip(&[point, half_texel], |[at, margin, ..]| at.clamp(margin, margin.complement()));
        }
        let step = |this: &Self, axis| {
            point
                .iter()
                .map(|&x| this.derivative(x, axis, DerivativeControl::None))
                .collect::<Vec<_>>()
        };
        let (steps, last) = match level {
            SampleLevel::Zero => (Vec::new(), zero),
            SampleLevel::Exact(level) => (Vec::new(), self.scalars(level)?[0]),
            SampleLevel::Gradient { x, y } => (vec![self.scalars(x)?, self.scalars(y)?], zero),
            SampleLevel::Auto | SampleLevel::Bias(_) => (
                vec![step(self, DerivativeAxis::X), step(self, DerivativeAxis::Y)],
                if let SampleLevel::Bias(bias) = level { self.scalars(bias)?[0] } else { zero },
            ),
        };
        Ok(self.read(sampling, &[&point].into_iter().chain(&steps).collect::<Vec<_>>(), last))
    }

    fn offset(&mut self, offset: Handle<Expression>) -> Result<[i32; 3]> {
        let offset = self.scalars(offset)?;
        Ok([0, 1, 2].map(|axis| offset.get(axis).and_then(|x| x.constant()).unwrap_or(0) as i32))
    }

    /// An [`Op::Sample`] of some vectors and a last number.
    fn read(
        &mut self,
        sampling: Sampling,
        vectors: &[&Scalars<'g>],
        last: Term<'g>,
    ) -> Scalars<'g> {
        let (graph, zero) = (self.graph, self.graph.float(0.0));
        let padded = vectors.iter().flat_map(|vector| vector.iter().copied().chain([zero]).take(3));
        let (reads, color) =
            (padded.chain([last]).collect::<Vec<_>>(), [(); 4].map(|()| graph.fresh()));
        if graph.purpose == Purpose::Trace {
            graph.push(Op::Reach, &[self.mask()], &[]);
        }
        graph.push(Op::Sample(self.samplings.len() as u32), &reads, &color);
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
