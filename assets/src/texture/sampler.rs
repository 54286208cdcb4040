//! The `samplers` table of a scene file.

use texmath::{AddressMode, Filter, Sampler};

use crate::error::{LoadError, require, require_within};

table! {
    pub struct SamplerEntry {
        address: AddressMode = AddressMode::Repeat,
        address_u: Option<AddressMode> = None,
        address_v: Option<AddressMode> = None,
        address_w: Option<AddressMode> = None,
        filter: Filter = Filter::Linear,
        mag_filter: Option<Filter> = None,
        min_filter: Option<Filter> = None,
        mip_filter: Option<Filter> = None,
        mips: bool = true,
        lod_min: f32 = 0.0,
        lod_max: f32 = 32.0,
        anisotropy: u32 = 1,
    }
}

impl SamplerEntry {
    pub fn sampler(&self) -> Result<Sampler, LoadError> {
        require((0.0..=self.lod_max).contains(&self.lod_min), "lod_min", "from 0 to lod_max")?;
        require_within(self.anisotropy, "anisotropy", 1..=16)?;
        let [lod_min, lod_max] = if self.mips { [self.lod_min, self.lod_max] } else { [0.0; 2] };
        let sampler = Sampler {
            address_u: self.address_u.unwrap_or(self.address),
            address_v: self.address_v.unwrap_or(self.address),
            address_w: self.address_w.unwrap_or(self.address),
            mag_filter: self.mag_filter.unwrap_or(self.filter),
            min_filter: self.min_filter.unwrap_or(self.filter),
            mip_filter: self.mip_filter.unwrap_or(self.filter),
            lod_min,
            lod_max,
            max_anisotropy: self.anisotropy as u16,
            ..Sampler::default()
        };
        require(
            !sampler.has_border(),
            "address",
            "\"clamp\", \"repeat\" or \"mirror\": WebGPU has no border",
        )?;
        let is_honoured = sampler.anisotropy() == sampler.max_anisotropy;
        require(is_honoured, "anisotropy", "1 unless all three filters are linear")?;
        Ok(sampler)
    }
}
