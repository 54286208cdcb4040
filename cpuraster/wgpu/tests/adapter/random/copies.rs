//! Copies, writes and clears among a few buffers and textures of any format. All are exact.

use wgpu::TextureFormat::*;
use wgpu::*;

use crate::gpu::{self, Gpu};
use crate::output::{Output, Tolerance};
use crate::random::dice::Dice;
use crate::{formats, read};

/// Enough for the largest copy, with its padding.
const BUFFER_BYTES: u32 = 1 << 18;
/// One of each block size. Lavapipe has no ETC2 or ASTC.
const COMPRESSED: [TextureFormat; 3] = [Bc1RgbaUnorm, Bc5RgSnorm, Bc7RgbaUnormSrgb];

pub fn program(gpu: &Gpu, dice: &mut Dice) -> Vec<Output> {
    let family = dice.pick::<&[_]>(&[
        &formats::NORMALIZED,
        &formats::SIGNED_NORMALIZED,
        &formats::FLOAT,
        &formats::INTEGER,
        &formats::DEPTH_STENCIL,
        &COMPRESSED,
    ]);
    let format = dice.pick(family);
    let first = descriptor(dice, format);
    // Depth and stencil are copied only between whole levels of one size.
    let second =
        if format.is_depth_stencil_format() { first.clone() } else { descriptor(dice, format) };
    let textures = [first, second]
        .map(|descriptor| gpu.device.create_texture(&dice.note("texture", descriptor)));
    let buffers = [(); 2].map(|()| gpu.buffer(&dice.bytes(BUFFER_BYTES)));

    for _ in 0..dice.whole(1..=4) {
        gpu.submit(|encoder| {
            for _ in 0..dice.whole(2..=10) {
                let (from, to) = dice.pick(&[(0, 1), (1, 0)]);
                dice.note("from and to", (from, to));
                match dice.below(10) {
                    0 => between_buffers(dice, encoder, &buffers[from], &buffers[to]),
                    1 => change_buffer(gpu, dice, encoder, &buffers[to]),
                    2 => clear_texture(dice, encoder, &textures[to]),
                    3..=5 => between_textures(dice, encoder, &textures[from], &textures[to]),
                    _ => with_buffer(gpu, dice, encoder, &textures[from], &buffers[to]),
                }
            }
        });
    }

    let mut outputs = Vec::new();
    for (index, (texture, buffer)) in textures.iter().zip(&buffers).enumerate() {
        let name = format!("texture {index}");
        outputs.extend(
            copied_aspects(format)
                .into_iter()
                .flat_map(|aspect| read::bytes(gpu, &name, texture, aspect)),
        );
        // Bytes that are wrongly laid out on the way in and on the way out show only to a shader.
        if format.has_color_aspect() && !format.is_compressed() {
            outputs.extend(read::texels(
                gpu,
                &name,
                texture,
                TextureAspect::All,
                Tolerance::rounded(format, 0),
            ));
        }
        outputs.push(Output::list(&format!("buffer {index}"), read::words(gpu, buffer)));
    }
    outputs
}

fn descriptor(dice: &mut Dice, format: TextureFormat) -> TextureDescriptor<'static> {
    use TextureDimension::*;
    let is_plain = format.has_color_aspect() && !format.is_compressed();
    let dimension = if is_plain { dice.pick(&[D1, D2, D2, D2, D3, D3]) } else { D2 };
    let block = format.block_dimensions().0;
    let [width, height] = [(); 2].map(|()| dice.whole(1..=40).next_multiple_of(block));
    let (height, depth_or_array_layers) =
        if dimension == D1 { (1, 1) } else { (height, dice.whole(1..=5)) };
    let size = Extent3d { width, height, depth_or_array_layers };
    TextureDescriptor {
        size,
        dimension,
        mip_level_count: dice.whole(1..=size.max_mips(dimension)),
        usage: TextureUsages::COPY_SRC | TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING,
        ..gpu::target(format, [width, height], 1)
    }
}

/// The aspects that can be copied to a buffer.
fn copied_aspects(format: TextureFormat) -> Vec<TextureAspect> {
    match format {
        Depth24Plus => vec![],
        Depth24PlusStencil8 => vec![TextureAspect::StencilOnly],
        Depth32FloatStencil8 => vec![TextureAspect::DepthOnly, TextureAspect::StencilOnly],
        _ => vec![TextureAspect::All],
    }
}

/// The size of a level in blocks.
fn blocks(texture: &Texture, level: u32) -> [u32; 3] {
    let size = texture.size().mip_level_size(level, texture.dimension());
    let block = texture.format().block_dimensions().0;
    [size.width.div_ceil(block), size.height.div_ceil(block), size.depth_or_array_layers]
}

/// A size in blocks that fits in `room`.
fn part(dice: &mut Dice, format: TextureFormat, room: [u32; 3]) -> [u32; 3] {
    let [width, height, depth] = room.map(|side| dice.span(side).len() as u32);
    if format.is_depth_stencil_format() {
        [room[0], room[1], depth]
    } else {
        [width, height, depth]
    }
}

/// Somewhere in a level for a box of `size` blocks.
fn place<'a>(
    dice: &mut Dice,
    texture: &'a Texture,
    mip_level: u32,
    size: [u32; 3],
) -> TexelCopyTextureInfo<'a> {
    let (room, block) = (blocks(texture, mip_level), texture.format().block_dimensions().0);
    let [x, y, z] = [0, 1, 2].map(|axis| dice.whole(0..=room[axis] - size[axis]));
    let origin = Origin3d { x: x * block, y: y * block, z };
    dice.note("level, origin and blocks", (mip_level, origin, size));
    TexelCopyTextureInfo { texture, mip_level, origin, aspect: TextureAspect::All }
}

fn extent(format: TextureFormat, [width, height, depth_or_array_layers]: [u32; 3]) -> Extent3d {
    let block = format.block_dimensions().0;
    Extent3d { width: width * block, height: height * block, depth_or_array_layers }
}

fn between_buffers(dice: &mut Dice, encoder: &mut CommandEncoder, from: &Buffer, to: &Buffer) {
    let words = [(); 3].map(|()| u64::from(dice.below(BUFFER_BYTES / 8)));
    let [source, destination, size] = dice.note("buffer to buffer", words.map(|words| words * 4));
    encoder.copy_buffer_to_buffer(from, source, to, destination, size);
}

fn change_buffer(gpu: &Gpu, dice: &mut Dice, encoder: &mut CommandEncoder, buffer: &Buffer) {
    let [offset, size] = [(); 2].map(|()| dice.below(500) * 4);
    if dice.chance(0.5) {
        dice.note("clear buffer", (offset, size));
        encoder.clear_buffer(buffer, offset.into(), Some(size.into()));
    } else {
        dice.note("write buffer", (offset, size));
        gpu.queue.write_buffer(buffer, offset.into(), &dice.bytes(size));
    }
}

fn clear_texture(dice: &mut Dice, encoder: &mut CommandEncoder, texture: &Texture) {
    let layers = if texture.dimension() == TextureDimension::D2 {
        texture.depth_or_array_layers()
    } else {
        1
    };
    let (levels, layers) = (dice.span(texture.mip_level_count()), dice.span(layers));
    let range = ImageSubresourceRange {
        aspect: TextureAspect::All,
        base_mip_level: levels.start,
        mip_level_count: Some(levels.len() as u32),
        base_array_layer: layers.start,
        array_layer_count: Some(layers.len() as u32),
    };
    encoder.clear_texture(texture, &dice.note("clear texture", range));
}

fn between_textures(dice: &mut Dice, encoder: &mut CommandEncoder, from: &Texture, to: &Texture) {
    let format = from.format();
    let from_level = dice.below(from.mip_level_count());
    let to_level = if format.is_depth_stencil_format() {
        from_level
    } else {
        dice.below(to.mip_level_count())
    };
    let room = [0, 1, 2].map(|axis| blocks(from, from_level)[axis].min(blocks(to, to_level)[axis]));
    let mut size = part(dice, format, room);
    if from.dimension() == TextureDimension::D2 || to.dimension() == TextureDimension::D2 {
        // wgpu 31 panics if such a copy has layers that were last used in different ways.
        size[2] = 1;
    }
    dice.note("texture to texture", format);
    let (source, destination) =
        (place(dice, from, from_level, size), place(dice, to, to_level, size));
    encoder.copy_texture_to_texture(source, destination, extent(format, size));
}

/// A copy to or from a buffer, or a write through the queue.
fn with_buffer(
    gpu: &Gpu,
    dice: &mut Dice,
    encoder: &mut CommandEncoder,
    texture: &Texture,
    buffer: &Buffer,
) {
    let format = texture.format();
    let aspects = copied_aspects(format);
    if aspects.is_empty() {
        return clear_texture(dice, encoder, texture);
    }
    let (aspect, level) = (dice.pick(&aspects), dice.below(texture.mip_level_count()));
    let size = part(dice, format, blocks(texture, level));
    let image = TexelCopyTextureInfo { aspect, ..place(dice, texture, level, size) };
    let block_bytes = format.block_copy_size(Some(aspect)).unwrap();
    let row = size[0] * block_bytes + dice.pick(&[0, 0, 3, 256]);
    let offset = dice.below(40) * if format.is_depth_stencil_format() { 4 } else { block_bytes };
    let rows = size[1] + dice.below(3);
    let layout = |row| TexelCopyBufferLayout {
        offset: offset.into(),
        bytes_per_row: Some(row),
        rows_per_image: Some(rows),
    };
    let aligned = TexelCopyBufferInfo {
        buffer,
        layout: layout(row.next_multiple_of(COPY_BYTES_PER_ROW_ALIGNMENT)),
    };

    let is_writable = format.aspect_specific_format(aspect) != Some(Depth32Float);
    match dice.below(if is_writable { 4 } else { 1 }) {
        0 => {
            dice.note("texture to buffer", (aspect, aligned.layout));
            encoder.copy_texture_to_buffer(image, aligned, extent(format, size));
        }
        1 => {
            dice.note("write texture", (aspect, layout(row)));
            gpu.queue.write_texture(
                image,
                &dice.bytes(offset + row * rows * size[2]),
                layout(row),
                extent(format, size),
            );
        }
        _ => {
            dice.note("buffer to texture", (aspect, aligned.layout));
            encoder.copy_buffer_to_texture(aligned, image, extent(format, size));
        }
    }
}
