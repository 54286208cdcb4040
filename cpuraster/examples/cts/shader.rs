//! The WGSL that a list of cases stands for.

use crate::cache::{Scalar, Type};

const OPERATORS: [(&str, &str); 11] = [
    ("addition", "+"),
    ("subtraction", "-"),
    ("multiplication", "*"),
    ("division", "/"),
    ("remainder", "%"),
    ("not_equals", "!="),
    ("equals", "=="),
    ("less_than", "<"),
    ("less_equal", "<="),
    ("greater_than", ">"),
    ("greater_equal", ">="),
];

/// The expressions that the `list` of some `file` tests, of as many of `a`, `b` and `c` as its `arity`.
pub fn expressions(file: &str, list: &str, arity: usize, result: &Type) -> Vec<String> {
    let arguments = ["a", "b", "c"][..arity].join(", ");
    let operator = OPERATORS.iter().find(|(word, _)| file.contains(word) || list.starts_with(word));
    vec![match (file, operator) {
        ("derivatives", _) => {
            let controls = ["", "Coarse", "Fine"].into_iter();
            let both =
                controls.flat_map(|it| [format!("dpdx{it}(across)"), format!("dpdy{it}(down)")]);
            return both.collect();
        }
        (_, Some((_, sign))) => format!("a {sign} b"),
        ("bitcast", _) => format!("bitcast<{}>(a)", name(result)),
        ("frexp" | "modf", _) => format!("{file}(a).{}", list.rsplit('_').next().unwrap_or(list)),
        _ if list.starts_with("negation") => "-a".to_owned(),
        _ if file.ends_with("_conversion") => format!("{}(a)", name(result)),
        _ => format!("{file}({arguments})"),
    }]
}

fn name(Type { scalar, shape }: &Type) -> String {
    let scalar = format!("{scalar:?}").to_lowercase();
    match shape[..] {
        [] => scalar,
        [length] => format!("vec{length}<{scalar}>"),
        _ => format!("mat{}x{}<{scalar}>", shape[0], shape[1]),
    }
}

/// What follows a value of this type to get each of its components.
pub fn components(ty: &Type) -> Vec<String> {
    ty.shape.iter().fold(vec![String::new()], |outer, &length| {
        outer.iter().flat_map(|path| (0..length).map(move |at| format!("{path}[{at}]"))).collect()
    })
}

/// Has each invocation read the arguments of one case, a word for each component, and write the result so.
pub fn compute(expression: &str, arguments: &[&Type], result: &Type) -> String {
    let (mut statements, mut read) = (String::new(), 0);
    for (letter, ty) in ["a", "b", "c"].into_iter().zip(arguments) {
        let words = components(ty).into_iter().map(|_| {
            read += 1;
            let word = format!("inputs[id.x * stride + {}]", read - 1);
            match ty.scalar {
                Scalar::F16 => format!("bitcast<vec2h>({word}).x"),
                Scalar::Bool => format!("{word} != 0"),
                scalar => format!("bitcast<{}>({word})", name(&Type { scalar, shape: Vec::new() })),
            }
        });
        statements +=
            &format!("let {letter} = {}({});\n", name(ty), Vec::from_iter(words).join(", "));
    }
    statements += &format!("let result = {}({expression});\n", name(result));
    let written = components(result);
    for (index, path) in written.iter().enumerate() {
        let word = match result.scalar {
            Scalar::F16 => format!("bitcast<u32>(vec2h(result{path}, 0))"),
            Scalar::Bool => format!("u32(result{path})"),
            _ => format!("bitcast<u32>(result{path})"),
        };
        statements += &format!("outputs[id.x * {} + {index}] = {word};\n", written.len());
    }
    format!(
        "enable f16;
        const stride = {read}u;
        @group(0) @binding(0) var<storage> inputs: array<u32>;
        @group(0) @binding(1) var<storage, read_write> outputs: array<u32>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {{ {statements} }}"
    )
}

/// Gives each case a quad, `across` and `down` which its second input changes to its first. A channel has
/// a byte of the result.
pub fn render(expression: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage> inputs: array<vec2f>;
        @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            return vec4f(vec2f(vec2(index & 1, index >> 1)) * 4.0 - 1.0, 0.0, 1.0);
        }}
        @fragment fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {{
            let pixel = vec2u(position.xy);
            let across = inputs[pixel.x / 2][1 - pixel.x % 2];
            let down = inputs[pixel.x / 2][1 - pixel.y];
            return vec4f(unpack4xU8(bitcast<u32>({expression})));
        }}"
    )
}
