//! Vulkan's "Image Operations", step by step in `f64`. It shares no code with the sampler.

use texmath::glam::{DVec2, DVec3, DVec4, IVec3};
use texmath::{AddressMode, BorderColor, Filter, Format, Sampler, ViewDimension};

/// Each face's normal, and the directions of its s and t.
pub const FACES: [[DVec3; 3]; 6] = [
    [DVec3::X, DVec3::NEG_Z, DVec3::NEG_Y],
    [DVec3::NEG_X, DVec3::Z, DVec3::NEG_Y],
    [DVec3::Y, DVec3::X, DVec3::Z],
    [DVec3::NEG_Y, DVec3::X, DVec3::NEG_Z],
    [DVec3::Z, DVec3::X, DVec3::NEG_Y],
    [DVec3::NEG_Z, DVec3::NEG_X, DVec3::NEG_Y],
];

pub struct Reference {
    pub dimension: ViewDimension,
    pub levels: Vec<Level>,
}

pub struct Level {
    pub size: IVec3,
    pub texels: Vec<DVec4>,
}

pub fn srgb_to_linear(c: f64) -> f64 {
    if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) }
}

/// The colours in `bytes`, going by the format's name.
pub fn decode(format: Format, bytes: &[u8]) -> Vec<DVec4> {
    let name = format!("{format:?}");
    let (layout, encoding) = name.split_at(name.find(char::is_numeric).unwrap());
    let channel = |bytes: &[u8]| match encoding {
        "8" | "8Srgb" => f64::from(bytes[0]) / 255.0,
        "16" => f64::from(u16::from_ne_bytes(bytes.try_into().unwrap())) / 65535.0,
        "16Float" => half::f16::from_ne_bytes(bytes.try_into().unwrap()).to_f64(),
        "32Float" => f32::from_ne_bytes(bytes.try_into().unwrap()).into(),
        _ => panic!("{name} is unknown"),
    };
    let texel = |bytes: &[u8]| {
        let c: Vec<_> = bytes.chunks(bytes.len() / format.channels()).map(channel).collect();
        let color = DVec4::from(match (layout, &c[..]) {
            ("R", &[r]) => [r, 0.0, 0.0, 1.0],
            ("Rg", &[r, g]) => [r, g, 0.0, 1.0],
            ("Rgb", &[r, g, b]) => [r, g, b, 1.0],
            ("Rgba", &[r, g, b, a]) => [r, g, b, a],
            ("Bgra", &[b, g, r, a]) => [r, g, b, a],
            ("Gray", &[l]) => [l, l, l, 1.0],
            ("GrayAlpha", &[l, a]) => [l, l, l, a],
            ("Alpha", &[a]) => [0.0, 0.0, 0.0, a],
            _ => panic!("{name} is unknown"),
        });
        if encoding == "8Srgb" { color.map(srgb_to_linear).with_w(color.w) } else { color }
    };
    bytes.chunks(format.bytes_per_texel()).map(texel).collect()
}

/// The face that `direction` points at. The last of equals wins.
pub fn face_of(direction: DVec3) -> usize {
    let along = |face: &usize| FACES[*face][0].dot(direction);
    (0..6).max_by(|a, b| along(a).total_cmp(&along(b))).unwrap()
}

pub fn project(face: usize, direction: DVec3) -> DVec2 {
    let [major, s, t] = FACES[face].map(|axis| axis.dot(direction));
    DVec2::new(s, t) / (2.0 * major) + 0.5
}

impl Reference {
    pub fn sample(&self, sampler: &Sampler, point: DVec3, lod: f64, offset: IVec3) -> DVec4 {
        let lod = lod.clamp(sampler.lod_min.into(), sampler.lod_max.into());
        let filter = if lod <= 0.0 { sampler.mag_filter } else { sampler.min_filter };
        let level = |level: f64| {
            let taps = self.taps(sampler, filter, level as usize, point, offset);
            taps.into_iter().map(|(color, weight)| color * weight).sum::<DVec4>()
        };
        let d = lod.clamp(0.0, self.levels.len() as f64 - 1.0);
        match sampler.mip_filter {
            Filter::Nearest => level((d + 0.5).floor()),
            Filter::Linear => level(d.floor()).lerp(level(d.ceil()), d.fract()),
        }
    }

    pub fn sample_grad(
        &self,
        sampler: &Sampler,
        point: DVec3,
        steps: [DVec3; 2],
        bias: f64,
        offset: IVec3,
    ) -> DVec4 {
        let (rho_max, eta, major) = self.footprint(sampler, point, steps);
        let (count, lod) = (eta.ceil(), (rho_max / eta).log2() + bias);
        let at = |i: u32| point + major * (f64::from(i) / (count + 1.0) - 0.5);
        (1..=count as u32).map(|i| self.sample(sampler, at(i), lod, offset)).sum::<DVec4>() / count
    }

    /// The longer scale factor, the degree of anisotropy, and the longer step.
    pub fn footprint(
        &self,
        sampler: &Sampler,
        point: DVec3,
        steps: [DVec3; 2],
    ) -> (f64, f64, DVec3) {
        let [x, y] = steps.map(|step| {
            let step = if self.dimension == ViewDimension::Cube {
                // A central difference, in place of the specification's derivative.
                let on_face = |by: f64| project(face_of(point), point + step * by);
                ((on_face(1e-6) - on_face(-1e-6)) / 2e-6).extend(0.0)
            } else {
                step
            };
            (step * self.levels[0].size.as_dvec3()).length()
        });
        let eta = (x.max(y) / x.min(y).max(1.0)).clamp(1.0, sampler.max_anisotropy.into());
        (x.max(y), eta, steps[usize::from(y >= x)])
    }

    /// The texels that a filter reads in one level, with their weights. x varies fastest.
    pub fn taps(
        &self,
        sampler: &Sampler,
        filter: Filter,
        level: usize,
        point: DVec3,
        offset: IVec3,
    ) -> Vec<(DVec4, f64)> {
        let level = &self.levels[level];
        let face = (self.dimension == ViewDimension::Cube).then(|| face_of(point));
        let point = face.map_or(point, |face| project(face, point).extend(0.0));
        let uvw = point * level.size.as_dvec3() + offset.as_dvec3();
        let texel = |index: IVec3| match face {
            Some(face) => level.on_cube(index.with_z(face as i32)),
            None if self.is_outside(sampler, level, index) => match sampler.border_color {
                BorderColor::TransparentBlack => DVec4::ZERO,
                BorderColor::OpaqueBlack => DVec4::W,
                BorderColor::OpaqueWhite => DVec4::ONE,
            },
            None => level.wrapped(sampler, index),
        };
        if filter == Filter::Nearest {
            let index = uvw.floor().as_ivec3();
            return vec![(
                texel(if face.is_some() { index.min(level.size - 1) } else { index }),
                1.0,
            )];
        }
        let (first, fraction) = ((uvw - 0.5).floor().as_ivec3(), (uvw - 0.5).fract_gl());
        let tap = |corner: i32| {
            let corner = IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
            let weights = 1.0 - (corner.as_dvec3() - fraction).abs();
            (texel(first + corner), weights.element_product())
        };
        (0..8).map(tap).collect()
    }

    fn is_outside(&self, sampler: &Sampler, level: &Level, index: IVec3) -> bool {
        let modes = [sampler.address_u, sampler.address_v, sampler.address_w];
        let axes = [ViewDimension::D1, ViewDimension::D2, ViewDimension::D3]
            .iter()
            .position(|&it| it == self.dimension);
        (0..=axes.unwrap()).any(|axis| {
            modes[axis] == AddressMode::Border && !(0..level.size[axis]).contains(&index[axis])
        })
    }
}

impl Level {
    pub fn at(&self, index: IVec3) -> DVec4 {
        self.texels[((index.z * self.size.y + index.y) * self.size.x + index.x) as usize]
    }

    pub fn indices(&self) -> impl Iterator<Item = IVec3> + use<> {
        let IVec3 { x, y, z } = self.size;
        (0..x * y * z).map(move |i| IVec3::new(i % x, i / x % y, i / x / y))
    }

    fn wrapped(&self, sampler: &Sampler, index: IVec3) -> DVec4 {
        let modes = [sampler.address_u, sampler.address_v, sampler.address_w];
        self.at(IVec3::from(std::array::from_fn(|axis| {
            let (i, n) = (index[axis], self.size[axis]);
            match modes[axis] {
                AddressMode::Clamp | AddressMode::Border => i.clamp(0, n - 1),
                AddressMode::Repeat => i.rem_euclid(n),
                AddressMode::Mirror => i.rem_euclid(2 * n).min(2 * n - 1 - i.rem_euclid(2 * n)),
            }
        })))
    }

    /// Past an edge this is the closest texel of another face, found by search.
    fn on_cube(&self, index: IVec3) -> DVec4 {
        let inside =
            index.truncate().clamp([0, 0].into(), self.size.truncate() - 1).extend(index.z);
        if index == inside {
            return self.at(index);
        }
        if index.x != inside.x && index.y != inside.y {
            let three = [inside, inside.with_x(index.x), inside.with_y(index.y)];
            return three.map(|index| self.on_cube(index)).iter().sum::<DVec4>() / 3.0;
        }
        let distance = |other: &IVec3| self.cube_center(*other).distance(self.cube_center(index));
        let others = self.indices().filter(|other| other.z != index.z);
        self.at(others.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap())
    }

    pub fn cube_center(&self, index: IVec3) -> DVec3 {
        let [normal, s, t] = FACES[index.z as usize];
        let place = (index.as_dvec3() + 0.5) / f64::from(self.size.x) * 2.0 - 1.0;
        normal + s * place.x + t * place.y
    }
}
