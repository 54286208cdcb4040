//! The changes that faults make to a scene's data and to a draw list.

use assets::material::Slot;
use assets::{Draw, Mesh, Primitives, Texture};
use texmath::formulas::color::srgb_to_linear;
use texmath::glam::{Mat4, Vec3};
use texmath::raster::{Blend, Cull, State};
use texmath::{AddressMode, CubeFace, Format, Sampler, ViewDimension};

use super::inputs::GpuInputs;

pub fn states(inputs: &mut GpuInputs, change: impl Fn(&mut State)) {
    inputs.list.draws.iter_mut().for_each(|draw| change(&mut draw.state));
}

pub fn flip_culling(inputs: &mut GpuInputs) {
    states(inputs, |state| {
        state.cull = match state.cull {
            Cull::None => Cull::None,
            Cull::Back => Cull::Front,
            Cull::Front => Cull::Back,
        }
    });
}

pub fn reverse_blended_draws(inputs: &mut GpuInputs) {
    let blends = |draw: &Draw| draw.state.blend == Blend::Alpha;
    inputs.list.draws.chunk_by_mut(|a, b| blends(a) && blends(b)).for_each(<[_]>::reverse);
}

pub fn conjugate_rotations(inputs: &mut GpuInputs) {
    for instance in &mut inputs.list.instances {
        let (scale, turn, place) = instance.world_from_object.to_scale_rotation_translation();
        let back = turn.conjugate();
        instance.world_from_object = Mat4::from_scale_rotation_translation(scale, back, place);
        instance.normal_columns =
            instance.normal_columns.map(|axis| (back * back * axis.truncate()).extend(axis.w));
    }
}

pub fn meshes(inputs: &mut GpuInputs, change: impl Fn(&mut Mesh)) {
    inputs.scene.to_mut().parts_mut().meshes.iter_mut().for_each(change);
}

/// Takes the area from one triangle of the finest mesh: the nearest to the eye, which likely shows.
/// The others keep their numbers.
pub fn collapse_nearest_triangle(inputs: &mut GpuInputs) {
    let (list, meshes) = (&inputs.list, inputs.scene.to_mut().parts_mut().meshes);
    let solid = list.draws.iter().filter(|draw| meshes[draw.mesh].primitives.corners() == 3);
    let Some(draw) = solid.max_by_key(|draw| meshes[draw.mesh].primitives.count()) else { return };
    let world_from_object = list.instances[draw.instances.start as usize].world_from_object;
    let Mesh { positions, primitives: Primitives::Triangles(triangles), .. } =
        &mut meshes[draw.mesh]
    else {
        return;
    };
    let distance = |corners: &[u32; 3]| {
        let centre = corners.iter().map(|&corner| positions[corner as usize]).sum::<Vec3>() / 3.0;
        world_from_object.transform_point3(centre).distance(list.views[draw.view].eye)
    };
    if let Some(nearest) = triangles.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        *nearest = [nearest[0]; 3];
    }
}

pub fn samplers(inputs: &mut GpuInputs, change: impl Fn(&mut Sampler)) {
    inputs.scene.to_mut().parts_mut().samplers.into_iter().for_each(change);
}

pub fn address(inputs: &mut GpuInputs, right: AddressMode, wrong: AddressMode) {
    samplers(inputs, |sampler| {
        let modes = [&mut sampler.address_u, &mut sampler.address_v, &mut sampler.address_w];
        modes.into_iter().filter(|mode| **mode == right).for_each(|mode| *mode = wrong);
    });
}

/// Replaces each texture for which `change` gives another.
pub fn textures(inputs: &mut GpuInputs, change: impl Fn(&Texture) -> Option<Texture>) {
    inputs.scene.to_mut().replace_textures(|_, texture| change(texture));
}

/// A texture of the same size, from its bytes as `change` leaves them. That is given each level's width.
fn rewrite(
    texture: &Texture,
    format: Format,
    change: impl Fn(&mut [u8], usize),
) -> Option<Texture> {
    let level = |level| {
        let mut bytes = texture.level_bytes(level);
        change(&mut bytes, texture.level_extent(level).x as usize);
        bytes
    };
    let levels: Vec<_> = (0..texture.level_count()).map(level).collect();
    let levels: Vec<_> = levels.iter().map(Vec::as_slice).collect();
    Texture::from_levels(texture.dimension(), texture.level_extent(0), format, &levels).ok()
}

/// The same bytes, taken as another format.
pub fn relabel(texture: &Texture, format: Format) -> Option<Texture> {
    rewrite(texture, format, |_, _| {})
}

/// The colour formats that differ only in their curve: linear, and sRGB.
const TWINS: [(Format, Format); 2] =
    [(Format::Rgb8, Format::Rgb8Srgb), (Format::Rgba8, Format::Rgba8Srgb)];

pub fn linear_twin(srgb: Format) -> Option<Format> {
    TWINS.iter().find(|twins| twins.1 == srgb).map(|twins| twins.0)
}

pub fn normal_maps_as_srgb(inputs: &mut GpuInputs) {
    let maps = inputs.scene.materials().iter().filter_map(|material| material.map(Slot::Normal));
    let names: Vec<_> = maps.map(|map| map.texture.clone()).collect();
    inputs.scene.to_mut().replace_textures(|name, texture| {
        let twins = TWINS.iter().find(|twins| twins.0 == texture.format())?;
        names.iter().any(|normal_map| normal_map == name).then(|| relabel(texture, twins.1))?
    });
}

pub fn average_encoded(texture: &Texture) -> Option<Texture> {
    let (format, size) = (linear_twin(texture.format())?, texture.level_extent(0));
    let top =
        Texture::from_levels(texture.dimension(), size, format, &[&texture.level_bytes(0)]).ok()?;
    relabel(&top.with_mipmaps(), texture.format()).filter(|_| texture.level_count() > 1)
}

/// Changes the bytes of each texel of an sRGB colour texture.
pub fn srgb_texels(texture: &Texture, change: impl Fn(&mut [u8])) -> Option<Texture> {
    let channels = linear_twin(texture.format())?.channels();
    rewrite(texture, texture.format(), |bytes, _| bytes.chunks_mut(channels).for_each(&change))
}

pub fn decode_early(texture: &Texture) -> Option<Texture> {
    let linear: [u8; 256] =
        std::array::from_fn(|value| (srgb_to_linear(value as f32 / 255.0) * 255.0).round() as u8);
    srgb_texels(texture, |texel| {
        texel[..3].iter_mut().for_each(|value| *value = linear[usize::from(*value)]);
    })
}

pub fn premultiply(texel: &mut [u8]) {
    if let [color @ .., alpha] = texel
        && color.len() == 3
    {
        color
            .iter_mut()
            .for_each(|value| *value = (u16::from(*value) * u16::from(*alpha) / 255) as u8);
    }
}

/// Changes a cube map's +z and −z faces, which are given with the bytes in a row.
fn z_faces(texture: &Texture, change: impl Fn(&mut [u8], &mut [u8], usize)) -> Option<Texture> {
    (texture.dimension() == ViewDimension::Cube).then_some(())?;
    rewrite(texture, texture.format(), |bytes, side| {
        let face = bytes.len() / CubeFace::ALL.len();
        let (positive, negative) = bytes[4 * face..].split_at_mut(face);
        change(positive, negative, face / side);
    })
}

pub fn swap_faces(texture: &Texture) -> Option<Texture> {
    z_faces(texture, |positive, negative, _| positive.swap_with_slice(negative))
}

pub fn mirror_face(texture: &Texture) -> Option<Texture> {
    z_faces(texture, |positive, _, row_bytes| {
        for row in positive.chunks_mut(row_bytes) {
            row.reverse();
            row.chunks_mut(texture.format().bytes_per_texel()).for_each(<[u8]>::reverse);
        }
    })
}
