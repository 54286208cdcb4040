//! Materials, with their textures and samplers.

use std::collections::HashMap;
use std::path::PathBuf;

use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, Index};
use serde::Deserialize;
use texmath::glam::{Vec2, Vec3};
use texmath::raster::{Blend, Cull};
use texmath::{AddressMode, Filter, Sampler};

use super::accessor::Data;
use super::buffers::fetch;
use super::lookup::{Extensions, extension, get, inside, known};
use crate::error::{LoadError, require};
use crate::material::{Map, Pbr, Raster, UvTransform};
use crate::model::image::{ImageFile, Usage};
use crate::model::maps::Maps;
use crate::model::reader::Reader;
use crate::model::texels::Remap;
use crate::model::{Model, default_material};

/// All about a primitive that its material depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Request {
    pub material: Option<usize>,
    pub has_colors: bool,
    /// Points and lines with no normals take no light.
    pub is_lit: bool,
    /// Points and lines have no back either.
    pub has_sides: bool,
}

/// A material, and the n of the `TEXCOORD_n` that goes in each of its mesh's uv sets.
pub struct BuiltMaterial {
    pub pbr: Pbr,
    pub uv_sets: Vec<u32>,
}

pub struct Materials<'a> {
    data: &'a Data<'a>,
    maps: Maps<'a>,
    /// If not, every primitive gets the default material.
    are_read: bool,
    numbers: HashMap<Request, usize>,
    pub made: Vec<BuiltMaterial>,
}

/// What the three kinds of reference to a texture share.
struct Reference<'a> {
    texture: Index<json::Texture>,
    uv_set: u32,
    extensions: Option<&'a Extensions>,
}

macro_rules! reference {
    ($info:expr) => {
        $info.as_ref().map(|info| Reference {
            texture: info.index,
            uv_set: info.tex_coord,
            extensions: info.extensions.as_ref().map(|extensions| &extensions.others),
        })
    };
}

/// `KHR_texture_transform`. The `gltf` crate reads it for only some maps.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Transform {
    offset: Option<Vec2>,
    rotation: Option<f32>,
    scale: Option<Vec2>,
    tex_coord: Option<u32>,
}

impl<'a> Materials<'a> {
    pub fn new(data: &'a Data<'a>, maps: Maps<'a>, are_read: bool) -> Self {
        Self { data, maps, are_read, numbers: HashMap::new(), made: Vec::new() }
    }

    /// The place in [`made`](Self::made) of the material for `request`, whose index has been checked.
    pub fn number(&mut self, request: Request, reader: &mut Reader) -> Result<usize, LoadError> {
        if let Some(&number) = self.numbers.get(&request) {
            return Ok(number);
        }
        let mut finish = match request.material {
            _ if !self.are_read => BuiltMaterial { pbr: default_material(), uv_sets: Vec::new() },
            Some(index) => {
                let json = &self.data.root.materials[index];
                self.convert(json, request.is_lit, reader).map_err(inside("materials", index))?
            }
            None => self.convert(&json::Material::default(), request.is_lit, reader)?,
        };
        finish.pbr.vertex_colors = request.has_colors;
        finish.pbr.unlit |= !request.is_lit;
        if !request.has_sides {
            finish.pbr.raster.cull = Cull::Back;
        }
        self.made.push(finish);
        Ok(*self.numbers.entry(request).or_insert(self.made.len() - 1))
    }

    pub fn are_read(&self) -> bool {
        self.are_read
    }

    pub fn finish(self, model: &mut Model) -> Result<(), LoadError> {
        model.materials = self.made.into_iter().map(|finish| finish.pbr).collect();
        self.maps.finish(model).map(drop)
    }

    fn convert(
        &mut self,
        json: &json::Material,
        is_lit: bool,
        reader: &mut Reader,
    ) -> Result<BuiltMaterial, LoadError> {
        let (base, extensions) = (&json.pbr_metallic_roughness, json.extensions.as_ref());
        let unlit = extensions.is_some_and(|extensions| extensions.unlit.is_some());
        let strength = extensions.and_then(|extensions| extensions.emissive_strength.as_ref());
        let strength = if unlit { 0.0 } else { strength.map_or(1.0, |it| it.emissive_strength.0) };
        let (is_lit, mut uv_sets) = (is_lit && !unlit, Vec::new());
        let mut map = |is_read: bool, usage, key, reference: Option<Reference>| {
            let reference = reference.filter(|_| is_read);
            let map = reference.map(|each| self.map(usage, each, &mut uv_sets, reader));
            map.transpose().map_err(|problem| problem.inside(&[key]))
        };
        let raster = raster(json)?;
        let share = |x: f32| x.clamp(0.0, 1.0);
        let tinted = |color: [f32; 4]| Pbr {
            color: Vec3::from_slice(&color).max(Vec3::ZERO),
            opacity: share(color[3]),
            ..Pbr::default()
        };
        // Beside this extension, the metallic-roughness values are only a fallback.
        let reflectance = match extensions.and_then(|all| all.pbr_specular_glossiness.as_ref()) {
            Some(own) => {
                let key = "extensions.KHR_materials_pbrSpecularGlossiness.diffuseTexture";
                let specular_key =
                    "extensions.KHR_materials_pbrSpecularGlossiness.specularGlossinessTexture";
                Pbr {
                    color_map: map(
                        true,
                        color_usage(raster, own.diffuse_factor.0[3]),
                        key,
                        reference!(own.diffuse_texture),
                    )?,
                    specular: Some(Vec3::from(own.specular_factor.0).map(share)),
                    roughness: 1.0 - share(own.glossiness_factor.0),
                    specular_map: map(
                        is_lit,
                        Usage::Color,
                        specular_key,
                        reference!(own.specular_glossiness_texture),
                    )?,
                    ..tinted(own.diffuse_factor.0)
                }
            }
            None => {
                let key = "pbrMetallicRoughness.baseColorTexture";
                let roughness_key = "pbrMetallicRoughness.metallicRoughnessTexture";
                Pbr {
                    color_map: map(
                        true,
                        color_usage(raster, base.base_color_factor.0[3]),
                        key,
                        reference!(base.base_color_texture),
                    )?,
                    metallic: share(base.metallic_factor.0),
                    roughness: share(base.roughness_factor.0),
                    roughness_map: map(
                        is_lit,
                        Usage::Data,
                        roughness_key,
                        reference!(base.metallic_roughness_texture),
                    )?,
                    ..tinted(base.base_color_factor.0)
                }
            }
        };
        let pbr = Pbr {
            normal_map: map(is_lit, Usage::Data, "normalTexture", reference!(json.normal_texture))?,
            normal_scale: json.normal_texture.as_ref().map_or(1.0, |map| map.scale),
            occlusion_map: map(
                is_lit,
                Usage::Data,
                "occlusionTexture",
                reference!(json.occlusion_texture),
            )?,
            occlusion_strength: json
                .occlusion_texture
                .as_ref()
                .map_or(1.0, |map| share(map.strength.0)),
            emissive: Vec3::from(json.emissive_factor.0) * strength,
            emissive_map: map(
                !unlit,
                Usage::Color,
                "emissiveTexture",
                reference!(json.emissive_texture),
            )?,
            unlit,
            raster,
            ..reflectance
        };
        require(pbr.emissive.is_finite(), "emissiveFactor", "finite, times its strength")?;
        let rule = format_args!("one that reads at most {} uv sets", Map::UV_SETS);
        require(uv_sets.len() <= Map::UV_SETS, "", rule).map(|()| BuiltMaterial { pbr, uv_sets })
    }

    fn map(
        &mut self,
        usage: Usage,
        reference: Reference,
        uv_sets: &mut Vec<u32>,
        reader: &mut Reader,
    ) -> Result<Map, LoadError> {
        let transform = extension::<Transform>(reference.extensions, "KHR_texture_transform")?;
        let wanted = transform.as_ref().and_then(|it| it.tex_coord).unwrap_or(reference.uv_set);
        if !uv_sets.contains(&wanted) {
            uv_sets.push(wanted);
        }
        let texture = get(&self.data.root.textures, reference.texture, "index")?;
        let map = self.texture(texture, usage, reader).map_err(|problem| {
            LoadError::new("", inside("textures", reference.texture.value())(problem))
        })?;
        Ok(Map {
            uv_set: uv_sets.iter().take_while(|&&set| set != wanted).count() as u32,
            transform: transform.map(|Transform { offset, rotation, scale, .. }| UvTransform {
                scale: scale.unwrap_or(Vec2::ONE),
                degrees: (rotation.unwrap_or(0.0) % std::f32::consts::TAU).to_degrees(),
                offset: offset.unwrap_or(Vec2::ZERO),
            }),
            ..map
        })
    }

    fn texture(
        &mut self,
        json: &json::Texture,
        usage: Usage,
        reader: &mut Reader,
    ) -> Result<Map, LoadError> {
        let (data, source) = (self.data, source(json)?);
        let (image, index) = (get(&data.root.images, source, "source")?, source.value());
        let sampler = match json.sampler {
            None => Sampler::TRILINEAR_REPEAT,
            Some(at) => sampler(get(&data.root.samplers, at, "sampler")?)
                .map_err(|problem| LoadError::new("", inside("samplers", at.value())(problem)))?,
        };
        self.maps.map(index.to_string(), usage, sampler, || {
            let found = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => fetch(uri, reader),
                (_, Some(view)) => {
                    data.view(view, "bufferView").map(|it| (it.into(), PathBuf::new()))
                }
                _ => Err(LoadError::new("", "it has neither a `uri` nor a `bufferView`")),
            };
            let (bytes, path) =
                found.map_err(|it| LoadError::new("", inside("images", index)(it)))?;
            Ok(ImageFile { bytes, path, place: format!("images.{index}"), remap: Remap::NONE })
        })
    }
}

/// A texture's image. The one that an extension names comes first: the other may be only a placeholder.
fn source(json: &json::Texture) -> Result<Index<json::Image>, LoadError> {
    #[derive(Deserialize)]
    struct Alternative {
        source: Index<json::Image>,
    }
    let extensions = json.extensions.as_ref().map(|all| &all.others);
    for name in ["EXT_texture_webp", "KHR_texture_basisu"] {
        if let Some(Alternative { source }) = extension(extensions, name)? {
            return Ok(source);
        }
    }
    // The `gltf` crate's mark for a `source` that is left out.
    require(json.source.value() != u32::MAX as usize, "source", "given").map(|()| json.source)
}

/// `opacity` multiplies the texture's alpha.
fn color_usage(raster: Raster, opacity: f32) -> Usage {
    match raster.alpha_cutoff / opacity {
        cutoff if cutoff > 0.0 && cutoff <= 1.0 => Usage::Cutout(cutoff.to_bits()),
        _ if raster.blend == Some(Blend::Alpha) => Usage::Blended,
        _ => Usage::Color,
    }
}

fn raster(json: &json::Material) -> Result<Raster, LoadError> {
    let mode = known(json.alpha_mode, "alphaMode")?;
    let cutoff = json.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0);
    Ok(Raster {
        cull: if json.double_sided { Cull::None } else { Cull::Back },
        blend: Some(if mode == AlphaMode::Blend { Blend::Alpha } else { Blend::Replace }),
        alpha_cutoff: if mode == AlphaMode::Mask { cutoff.max(0.0) } else { 0.0 },
        ..Raster::default()
    })
}

fn sampler(json: &json::texture::Sampler) -> Result<Sampler, LoadError> {
    use Filter::{Linear, Nearest};
    let address = |mode, key| {
        known(mode, key).map(|mode| match mode {
            WrappingMode::ClampToEdge => AddressMode::Clamp,
            WrappingMode::MirroredRepeat => AddressMode::Mirror,
            WrappingMode::Repeat => AddressMode::Repeat,
        })
    };
    let magnified = json.mag_filter.map(|filter| known(filter, "magFilter")).transpose()?;
    let (min_filter, mip_filter) =
        match json.min_filter.map(|it| known(it, "minFilter")).transpose()? {
            Some(MinFilter::Nearest) => (Nearest, None),
            Some(MinFilter::Linear) => (Linear, None),
            Some(MinFilter::NearestMipmapNearest) => (Nearest, Some(Nearest)),
            Some(MinFilter::LinearMipmapNearest) => (Linear, Some(Nearest)),
            Some(MinFilter::NearestMipmapLinear) => (Nearest, Some(Linear)),
            Some(MinFilter::LinearMipmapLinear) | None => (Linear, Some(Linear)),
        };
    Ok(Sampler {
        address_u: address(json.wrap_s, "wrapS")?,
        address_v: address(json.wrap_t, "wrapT")?,
        mag_filter: if magnified == Some(MagFilter::Nearest) { Nearest } else { Linear },
        min_filter,
        mip_filter: mip_filter.unwrap_or(Nearest),
        // Vulkan's way to say "no mips": a limit of 0 would always choose the magnifying filter.
        lod_max: if mip_filter.is_some() { Sampler::TRILINEAR_REPEAT.lod_max } else { 0.25 },
        ..Sampler::TRILINEAR_REPEAT
    })
}
