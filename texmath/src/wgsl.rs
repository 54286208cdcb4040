//! The WGSL twins of [`formulas`](crate::formulas), as text to put before your own shader.
//!
//! They declare no bindings, and every name starts with `tm_`, `Tm` or `TM_`. A formula that
//! WGSL already has, such as `reflect`, has no twin. Three functions fill in where WGSL leaves a
//! result open: `tm_atan2` on the axes, `tm_sin_cos` beyond ±π, and `tm_normalize` at zero.
//!
//! A twin differs from Rust by no more than WGSL's rules on accuracy allow. Those rules say nothing
//! of NaN, infinity or overflow, so what the Rust side promises for them does not carry over.
//!
//! ```
//! let sky = "
//!     @fragment
//!     fn sky(@location(0) direction: vec3f) -> @location(0) vec4f {
//!         return vec4f(tm_direction_to_uv(direction), 0.0, 1.0);
//!     }";
//! let source = format!("{}{sky}", texmath::wgsl::ALL);
//! assert!(source.contains("fn tm_direction_to_uv("));
//! ```

/// Every twin.
pub const ALL: &str = concat!(
    include_str!("formulas/builtins.wgsl"),
    include_str!("formulas/color.wgsl"),
    include_str!("formulas/combine.wgsl"),
    include_str!("formulas/cube.wgsl"),
    include_str!("formulas/interpolation.wgsl"),
    include_str!("formulas/lighting.wgsl"),
    include_str!("formulas/octahedral.wgsl"),
    include_str!("formulas/pbr.wgsl"),
    include_str!("formulas/quaternion.wgsl"),
    include_str!("formulas/sampling.wgsl"),
    include_str!("formulas/spherical.wgsl"),
    include_str!("formulas/tbn.wgsl"),
);
