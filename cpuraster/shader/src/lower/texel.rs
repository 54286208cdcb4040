//! The texture built-ins that count in texels: sizes, loads and stores.

use naga::{Expression, Handle, ImageClass, ImageQuery, TypeInner};
use texmath::{Format, SampleType, ViewDimension};

use super::resources::{texel_format, texture_type};
use super::state::{Address, Item, Lowering, Memory, Result, Scalars, zip};
use crate::ir::graph::Term;
use crate::ir::op::WordOp;
use crate::ir::{Indeterminate, Op, SampleKind, Sampling, Space};
use crate::resource::TextureType;

impl<'g> Lowering<'g> {
    /// The index of a texture or a sampler that is only read.
    pub(super) fn resource(&mut self, expression: Handle<Expression>) -> Result<u32> {
        match self.item(expression)? {
            Item::Resource(resource) => Ok(resource),
            _ => self.refuse("`binding_array`"),
        }
    }

    pub(super) fn texture_type(&self, image: Handle<Expression>) -> TextureType {
        texture_type(self.type_of(image)).expect("the interface has refused any other")
    }

    fn texels(&mut self, image: Handle<Expression>) -> Result<Memory> {
        match self.item(image)? {
            Item::StorageTexture(index) => Ok(Memory::Writable(Space::Storage(index))),
            _ => self.resource(image).map(Memory::ReadOnly),
        }
    }

    /// The sides of a `level`, without any layers.
    pub(super) fn size(
        &mut self,
        image: Handle<Expression>,
        level: Term<'g>,
    ) -> Result<Scalars<'g>> {
        let axes = match self.texture_type(image).dimension {
            ViewDimension::D1 => 1,
            ViewDimension::D3 => 3,
            _ => 2,
        };
        let texels = self.texels(image)?;
        let side = |axis| self.size_of(texels, axis).shift_right(level, false).int_max(1u32, true);
        Ok((0..axes).map(side).collect())
    }

    /// A level that the texture has, and whether the one that was asked for is not.
    fn level(
        &mut self,
        image: Handle<Expression>,
        level: Option<Handle<Expression>>,
    ) -> Result<(Term<'g>, Term<'g>)> {
        let Some(level) = level else { return Ok((self.graph.word(0), self.graph.word(0))) };
        let (level, texels) = (self.scalars(level)?[0], self.texels(image)?);
        let count = self.size_of(texels, 3);
        Ok((level.int_min(count.minus(1u32), false), !level.int_less(count, false)))
    }

    pub(super) fn query(
        &mut self,
        image: Handle<Expression>,
        query: ImageQuery,
    ) -> Result<Scalars<'g>> {
        let (texels, is_cube) = (self.texels(image)?, self.texture_type(image).dimension.is_cube());
        let level = match query {
            ImageQuery::Size { level } => level,
            ImageQuery::NumLevels => return Ok(vec![self.size_of(texels, 3)]),
            ImageQuery::NumLayers | ImageQuery::NumSamples => {
                let faces = if is_cube { 6u32 } else { 1 };
                return Ok(vec![
                    self.size_of(texels, 2).with(Op::Word(WordOp::UnsignedDiv), faces),
                ]);
            }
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

    /// A texel's coordinates, which end in its `layer` if it has one.
    fn texel(
        &mut self,
        coordinate: Handle<Expression>,
        layer: Option<Handle<Expression>>,
    ) -> Result<Scalars<'g>> {
        let mut texel = self.scalars(coordinate)?;
        texel.extend(layer.map(|layer| self.scalars(layer)).transpose()?.into_iter().flatten());
        Ok(texel)
    }

    /// `textureLoad`. Out of bounds, it reads some texel that there is.
    pub(super) fn load_texel(
        &mut self,
        image: Handle<Expression>,
        coordinate: Handle<Expression>,
        layer: Option<Handle<Expression>>,
        level: Option<Handle<Expression>>,
    ) -> Result<Scalars<'g>> {
        let (texel, ty) = (self.texel(coordinate, layer)?, self.texture_type(image));
        let texture = match self.texels(image)? {
            Memory::ReadOnly(texture) => texture,
            writable => return Ok(self.read_texel(writable, self.storage_format(image), &texel)),
        };
        let (level, is_outside) = self.level(image, level)?;
        let (size, float) = (self.size(image, level)?, |x| Term::apply(x, Op::FromInt));
        let (inside, layer) = texel.split_at(size.len());
        let arguments = [inside.to_vec(), size];
        let sides = zip(&arguments, |[texel, side, ..]| !texel.int_less(side, false));
        let is_outside = sides.into_iter().fold(is_outside, |a, b| a | b);
        let (kind, mut point) = match ty.is_integer() {
            true => (SampleKind::IntegerLoad, zip(&arguments, |[texel, ..]| float(texel))),
            false => (
                SampleKind::Plain,
                zip(&arguments, |[texel, side, ..]| (float(texel) + 0.5) / float(side)),
            ),
        };
        point.extend(layer.iter().copied().map(float));
        let sampling = Sampling { texture, sampler: None, is_unfiltered: true, offset: None, kind };
        let others = [0.0, 1.0, 0.5].map(|number| self.graph.float(number));
        let color = self.sample_op(sampling, &[&point], float(level), None).into_iter();
        Ok(color
            .take(if ty.sample_type == SampleType::Depth { 1 } else { 4 })
            .map(|channel| {
                channel.indeterminate_among(Indeterminate::TexelOutOfBounds, is_outside, others)
            })
            .collect())
    }

    /// `textureStore`. Out of bounds, it does nothing.
    pub(super) fn store_texel(
        &mut self,
        image: Handle<Expression>,
        coordinate: Handle<Expression>,
        layer: Option<Handle<Expression>>,
        value: Handle<Expression>,
    ) -> Result<()> {
        let (texels, format) = (self.texels(image)?, self.storage_format(image));
        let texel = self.texel(coordinate, layer)?;
        let words = self.graph.run::<4>(Op::Pack(format), &self.scalars(value)?);
        let address = self.texel_address(texels, format, &texel);
        self.write_bytes(&address, 0, format.bytes_per_texel() as u8, &words);
        Ok(())
    }

    fn read_texel(&self, texels: Memory, format: Format, texel: &[Term<'g>]) -> Scalars<'g> {
        let Address { offset, is_in_bounds, .. } = self.texel_address(texels, format, texel);
        let (offset, bytes) = (offset & is_in_bounds, format.bytes_per_texel() as u32);
        let words = [0, 4, 8, 12].map(|at| match at < bytes {
            true => self.read_bytes(texels, offset.plus(at), bytes.min(4)),
            false => self.graph.word(0),
        });
        self.graph.run::<4>(Op::Unpack(format), &words).to_vec()
    }

    fn storage_format(&self, image: Handle<Expression>) -> Format {
        let TypeInner::Image { class: ImageClass::Storage { format, .. }, .. } =
            *self.type_of(image)
        else {
            unreachable!("only a storage texture can be written")
        };
        texel_format(format).expect("the interface has refused any other")
    }

    fn texel_address(&self, texels: Memory, format: Format, texel: &[Term<'g>]) -> Address<'g> {
        let mut address = self.start_of(texels);
        let mut stride = self.graph.word(format.bytes_per_texel() as u32);
        for (axis, &index) in (0..).zip(texel) {
            let side = self.size_of(texels, axis);
            address.offset = address.offset.plus(index.times(stride));
            address.is_in_bounds = address.is_in_bounds & index.int_less(side, false);
            stride = stride.times(side);
        }
        address
    }
}
