//! The WGSL twins of [`formulas`](crate::formulas), as text to put before your own shader.
//!
//! They declare no bindings, and every name starts with `tm_`, `Tm` or `TM_`.

/// Every twin.
pub const ALL: &str = concat!(
    include_str!("formulas/color.wgsl"),
    include_str!("formulas/cube.wgsl"),
    include_str!("formulas/lighting.wgsl"),
    include_str!("formulas/quaternion.wgsl"),
    include_str!("formulas/sampling.wgsl"),
    include_str!("formulas/spherical.wgsl"),
    include_str!("formulas/tbn.wgsl"),
);
