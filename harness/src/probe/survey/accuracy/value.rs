//! The types that formulas take and return, as runs of floats in Rust and in WGSL.

use texmath::formulas::tbn::Frame;
use texmath::lanes::{Lanes, Vector2, Vector3, Vector4};

pub trait FormulaValue<F> {
    fn read(floats: &mut dyn Iterator<Item = F>) -> Self;
    fn floats(self) -> Vec<F>;
    /// WGSL that makes this type, from one call of `next()` for each float.
    fn wgsl_read() -> String;
    /// What follows the name of a value in WGSL to get each float, such as `.normal[2]`.
    fn wgsl_floats() -> Vec<String>;
}

impl<F: Lanes> FormulaValue<F> for F {
    fn read(floats: &mut dyn Iterator<Item = F>) -> Self {
        floats.next().expect("a domain has too few floats for its argument")
    }

    fn floats(self) -> Vec<F> {
        vec![self]
    }

    fn wgsl_read() -> String {
        "next()".into()
    }

    fn wgsl_floats() -> Vec<String> {
        vec![String::new()]
    }
}

/// Each type is made of like parts, which have these names in Rust and these selectors in WGSL.
macro_rules! composites {
    ($($Type:ty, $wgsl:literal, $Part:ty, $whole:tt = [$($part:ident $selector:literal),*] $($Struct:ident)?;)*) => {$(
        impl<F: Lanes> FormulaValue<F> for $Type {
            fn read(floats: &mut dyn Iterator<Item = F>) -> Self {
                $(let $part = <$Part as FormulaValue<F>>::read(floats);)*
                $($Struct)? $whole
            }

            fn floats(self) -> Vec<F> {
                let $($Struct)? $whole = self;
                [$(<$Part as FormulaValue<F>>::floats($part)),*].concat()
            }

            fn wgsl_read() -> String {
                let parts = [$($selector),*].map(|_| <$Part as FormulaValue<F>>::wgsl_read());
                format!("{}({})", $wgsl, parts.join(", "))
            }

            fn wgsl_floats() -> Vec<String> {
                let inner = <$Part as FormulaValue<F>>::wgsl_floats();
                let within = |part: &str| inner.iter().map(|rest| format!("{part}{rest}")).collect();
                [$($selector),*].map::<_, Vec<_>>(within).concat()
            }
        }
    )*};
}

composites! {
    Vector2<F>, "vec2f", F, { x, y } = [x ".x", y ".y"] Vector2;
    Vector3<F>, "vec3f", F, { x, y, z } = [x ".x", y ".y", z ".z"] Vector3;
    Vector4<F>, "vec4f", F, { x, y, z, w } = [x ".x", y ".y", z ".z", w ".w"] Vector4;
    [Vector3<F>; 3], "mat3x3f", Vector3<F>, [x, y, z] = [x "[0]", y "[1]", z "[2]"];
    [Vector4<F>; 4], "mat4x4f", Vector4<F>, [x, y, z, w] = [x "[0]", y "[1]", z "[2]", w "[3]"];
    Frame<F>, "TmFrame", Vector3<F>, { tangent, bitangent, normal } =
        [tangent ".tangent", bitangent ".bitangent", normal ".normal"] Frame;
}

/// One call of a formula, which also notes how to make that call in WGSL.
pub struct FormulaCall<'a> {
    inputs: std::slice::Iter<'a, f32>,
    pub wgsl_arguments: Vec<String>,
    pub wgsl_results: Vec<String>,
}

impl<'a> FormulaCall<'a> {
    pub fn new(inputs: &'a [f32]) -> Self {
        Self { inputs: inputs.iter(), wgsl_arguments: Vec::new(), wgsl_results: Vec::new() }
    }

    pub fn argument<F: Lanes, T: FormulaValue<F>>(&mut self) -> T {
        self.wgsl_arguments.push(T::wgsl_read());
        T::read(&mut self.inputs.by_ref().copied().map(F::splat))
    }

    pub fn result<F: Lanes, T: FormulaValue<F>>(&mut self, value: T) -> Vec<F> {
        assert_eq!(self.inputs.len(), 0, "a domain has too many floats for its argument");
        self.wgsl_results = T::wgsl_floats();
        value.floats()
    }
}
