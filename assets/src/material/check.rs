//! Refusing materials that name nothing, or whose keys do not go together.

use texmath::ViewDimension;

use super::{Declared, Interpolation, Map, Material, Shading, Show, Slot, Surface};
use crate::error::{LoadError, find, require, require_within};
use crate::light::LightEntry;
use crate::texture::dimension_name;

impl Material {
    pub(crate) fn check(&self, scene: &Declared) -> Result<(), LoadError> {
        for slot in Slot::ALL {
            self.declared_map(slot).iter().try_for_each(|map| self.check_map(map, slot, scene))?;
        }
        require_within(self.raster().depth_bits, "raster.depth_bits", 0..=24)?;
        require_within(self.raster().alpha_cutoff, "raster.alpha_cutoff", 0.0..=1.0)?;
        let can_show = self.show() != Show::NormalMap || self.map(Slot::Normal).is_some();
        require(can_show, "show", "other than \"normal-map\", since it has no `normal_map`")?;

        match self {
            Self::Surface(surface) => self.check_surface(surface, scene),
            Self::Pbr(pbr) => {
                require_within(pbr.opacity, "opacity", 0.0..=1.0)?;
                require_within(pbr.metallic, "metallic", 0.0..=1.0)?;
                let is_used = pbr.specular.is_some() || pbr.specular_map.is_none();
                require(is_used, "specular", "given beside a `specular_map`")?;
                require_within(pbr.roughness, "roughness", 0.0..=1.0)?;
                require_within(pbr.occlusion_strength, "occlusion_strength", 0.0..=1.0)
            }
            Self::Unlit(unlit) => {
                require_within(unlit.opacity, "opacity", 0.0..=1.0)?;
                let is_plain =
                    unlit.interpolation == Interpolation::Perspective && !unlit.footprint_from_mesh;
                let rule = "0 with `footprint_from_mesh`, or with another `interpolation`";
                require(unlit.pixels == 0 || is_plain, "pixels", rule)
            }
            Self::Water(water) => {
                require(self.map(Slot::Sky).is_some(), "sky_map", "given, and enabled")?;
                require(water.calm_distance > 0.0, "calm_distance", "above 0")?;
                require_within(water.reflectance, "reflectance", 0.0..=1.0)
            }
            Self::Atmosphere(atmosphere) => {
                require(atmosphere.thickness > 0.0, "thickness", "above 0")?;
                check_sun(&atmosphere.light, "light", scene)
            }
            Self::Sky(sky) => {
                let rule = "a sky with either a `color_map` or a `sky_map`";
                require(sky.color_map.is_some() != sky.sky_map.is_some(), "", rule)
            }
            Self::Wgsl(wgsl) => {
                require(wgsl.file != std::path::Path::new(""), "file", "the path of a WGSL file")?;
                let rule = "without `depth_bits` and `alpha_cutoff`, which are the shader's work";
                require(
                    wgsl.raster.depth_bits == 0 && wgsl.raster.alpha_cutoff == 0.0,
                    "raster",
                    rule,
                )
            }
        }
    }

    fn check_map(&self, map: &Map, slot: Slot, scene: &Declared) -> Result<(), LoadError> {
        let key = match slot {
            Slot::Height => "displacement.map".to_owned(),
            Slot::Night | Slot::Shadow => format!("daylight.{}_map", slot.name()),
            _ => format!("{}_map", slot.name()),
        };
        require_within(map.uv_set as usize, &format!("{key}.uv_set"), 0..=Map::UV_SETS - 1)?;
        let is_plain = map.uv_set == 0 && map.transform.is_none();
        let rule = "without `uv_set` and `transform`, which only a \"pbr\" material takes";
        require(is_plain || matches!(self, Self::Pbr(_)), &key, rule)?;
        if let Some(name) = &map.sampler {
            find(scene.samplers, "samplers", name, &format!("{key}.sampler"))?;
        }
        let key = format!("{key}.texture");
        let shape = *find(&scene.textures, "textures", &map.texture, &key)?;
        let fits = shape == slot.dimension()
            || (shape == ViewDimension::D1 && matches!(self, Self::Unlit(_)));
        let (wanted, found) = (dimension_name(slot.dimension()), dimension_name(shape));
        require(fits, &key, format_args!("a {wanted} texture, not a {found} one"))
    }

    fn check_surface(&self, surface: &Surface, scene: &Declared) -> Result<(), LoadError> {
        require_within(surface.opacity, "opacity", 0.0..=1.0)?;
        require(surface.shininess >= 0.0, "shininess", "at least 0")?;
        for name in surface.lights.iter().flatten() {
            find(scene.lights, "lights", name, "lights")?;
        }
        if let Some(daylight) = &surface.daylight {
            require(daylight.twilight > 0.0, "daylight.twilight", "above 0")?;
            check_sun(&daylight.light, "daylight.light", scene)?;
        }
        let needs_fragments = self.map(Slot::Normal).is_some() || surface.daylight.is_some();
        let rule = "\"phong\" with a `normal_map` or `daylight`";
        require(surface.shading == Shading::Phong || !needs_fragments, "shading", rule)?;
        let would_crack = surface.shading == Shading::Flat && self.map(Slot::Height).is_some();
        require(
            !would_crack,
            "shading",
            "other than \"flat\" with `displacement`, which would open cracks between the facets",
        )
    }
}

fn check_sun(name: &str, key: &str, scene: &Declared) -> Result<(), LoadError> {
    let light = find(scene.lights, "lights", name, key)?;
    require(matches!(light, LightEntry::Directional(_)), key, "a directional light")
}
