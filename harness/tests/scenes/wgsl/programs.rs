//! Seeded random programs. They always end, stay in range, and compute no indeterminate value.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Float,
    Vector,
    Signed,
    Unsigned,
    Bool,
}

use Type::*;

const TYPES: [Type; 5] = [Float, Vector, Signed, Unsigned, Bool];

impl Type {
    fn name(self) -> &'static str {
        ["f32", "vec3f", "i32", "u32", "bool"][self as usize]
    }

    /// Its expressions. `%f`, `%v`, `%i`, `%u` and `%b` stand for another of each type.
    fn forms(self) -> &'static str {
        match self {
            Float => {
                "%f + %f; %f - %f; %f * %f; %f / (1.0 + abs(%f)); -%f; %f * 0.37; min(%f, %f); max(%f, %f); floor(%f);\
                 fract(%f); sin(%f); cos(%f); sqrt(abs(%f) + 0.1); exp2(clamp(%f, -3.0, 2.0)); log2(abs(%f) + 0.5);\
                 pow(abs(%f) + 0.1, saturate(%f)); atan2(%f, abs(%f) + 0.1); mix(%f, %f, saturate(%f)); step(%f, %f);\
                 smoothstep(-1.0, 1.5, %f); select(%f, %f, %b); dot(%v, %v); length(%v); %v.y; %v[%u % 3u];\
                 f32((%i & 7) - 3); f32(%u & 7u); f32(%b); (*s).cells[%u % 4u]"
            }
            Vector => {
                "%v + %v; %v - %f; %v * %v; %f * %v; %v.zxy; vec3f(%f, %f, %f); vec3f(%v.xy, %f); cross(%v, %v); abs(%v);\
                 normalize(abs(%v) + 0.1); max(%v, %v); select(%v, %v, %v < %v); mat3x3f(%v, %v, %v) * saturate(%v)"
            }
            Signed => {
                "%i + %i; %i - %i; %i * %i; %i / i32(%u % 9u + 1u); (%i & 0xffff) % 7; -%i; %i >> (%u & 31u); %i ^ %i; min(%i, %i); abs(%i);\
                 i32(%u); i32(clamp(%f, -9.0, 9.0) * 3.1); select(%i, %i, %b)"
            }
            Unsigned => {
                "%u + %u; %u * 2654435761u; %u / 3u; %u % ((%u & 15u) + 1u); %u << (%u & 31u); %u >> 5u; %u & %u; %u | %u; ~%u;\
                 max(%u, %u); u32(%i); u32(%b) + %u; countOneBits(%u); select(%u, %u, %b)"
            }
            Bool => {
                "%f < %f; %f >= 0.3; %i > %i; %i <= 0; (%u & 3u) == 0u; (%u & 1u) != 0u; %u < %u; %b && %b; %b || %b; !%b;\
                 %b != %b; any(%v > %v); all(%v < vec3f(1.1))"
            }
        }
    }

    /// `value`, kept from growing without bound.
    fn tamed(self, value: String) -> String {
        match self {
            Float => format!("clamp({value}, -4.0, 4.0)"),
            Vector => format!("clamp({value}, vec3f(-4.0), vec3f(4.0))"),
            _ => value,
        }
    }
}

/// What every program needs.
pub const SHARED: &str = "
    struct State { x: f32, v: vec3f, i: i32, u: u32, b: bool, cells: array<f32, 4> }
    fn start() -> State { return State(a.x, b.xyz, i.x, u.x, c.x < 0.0, array(t.x, t.y, a.z, a.w)); }
    fn show(s: State, result: f32) -> vec4f {
        let exact = bytes(vec4u(u32(s.i), s.u, u32(s.b), 0u));
        return vec4f(exact.xy, s.x + result + dot(s.v, vec3f(0.3, 0.5, 0.7)), s.cells[0] - s.cells[1] + 2.0 * s.cells[2] + s.cells[3]);
    }";

struct Writer {
    rng: Rng,
    /// What is in scope, and whether it can be assigned to.
    names: Vec<(String, Type, bool)>,
    /// The functions that can be called.
    functions: Vec<String>,
    count: usize,
}

/// Some functions, of which `program_SEED` takes nothing and returns a `vec4f`.
pub fn program(seed: u64) -> String {
    let fields = ["x", "v", "i", "u", "b"]
        .into_iter()
        .zip(TYPES)
        .map(|(field, ty)| (format!("(*s).{field}"), ty, true));
    let inputs = [("p", Float), ("c.yzw", Vector), ("j.y", Signed), ("u.z", Unsigned)]
        .map(|(name, ty)| (name.to_owned(), ty, false));
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        names: fields.chain(inputs).collect(),
        functions: Vec::new(),
        count: 0,
    };
    let mut text = String::new();
    for index in 0..writer.rng.usize(1..=3) {
        let (name, body) = (format!("f{seed}_{index}"), writer.block(3, false));
        text += &format!(
            "fn {name}(s: ptr<function, State>, p: f32) -> f32 {{\n{body}return {};\n}}\n",
            writer.value(Float)
        );
        writer.functions.push(name);
    }
    let calls = writer
        .functions
        .iter()
        .rev()
        .fold("a.y".to_owned(), |inner, name| format!("{name}(&s, {inner})"));
    text + &format!(
        "fn program_{seed}() -> vec4f {{ var s = start(); let result = {calls}; return show(s, result); }}\n"
    )
}

impl Writer {
    fn name_of(&mut self, ty: Type, is_assigned: bool) -> String {
        let fitting = self
            .names
            .iter()
            .filter(|&&(_, own, is_variable)| own == ty && (is_variable || !is_assigned));
        self.rng.choice(fitting.collect::<Vec<_>>()).unwrap().0.clone()
    }

    fn new_name(&mut self) -> String {
        self.count += 1;
        format!("n{}", self.count)
    }

    fn expression(&mut self, ty: Type, depth: u32) -> String {
        if depth == 0 || self.rng.u32(..5) == 0 {
            return self.name_of(ty, false);
        }
        let form = self.rng.choice(ty.forms().split(';').collect::<Vec<_>>()).unwrap();
        let mut parts = form.trim().split('%');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            match "fviub".find(&part[..1]) {
                Some(index) => text += &(self.expression(TYPES[index], depth - 1) + &part[1..]),
                None => text += &format!("%{part}"),
            }
        }
        format!("({text})")
    }

    fn value(&mut self, ty: Type) -> String {
        ty.tamed(self.expression(ty, 2))
    }

    fn block(&mut self, depth: u32, is_in_loop: bool) -> String {
        let outer = self.names.len();
        let text = (0..self.rng.u32(1..=depth + 1))
            .map(|_| self.statement(depth, is_in_loop) + "\n")
            .collect();
        self.names.truncate(outer);
        text
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) -> String {
        let (ty, name, inner) =
            (self.rng.choice(TYPES).unwrap(), self.new_name(), depth.saturating_sub(1));
        match self.rng.u32(..if depth == 0 { 8 } else { 15 }) {
            0 => {
                let (value, is_variable) = (self.value(ty), self.rng.bool());
                self.names.push((name.clone(), ty, is_variable));
                format!(
                    "{} {name}: {} = {value};",
                    if is_variable { "var" } else { "let" },
                    ty.name()
                )
            }
            1 => format!(
                "{{ let {name} = {} % 4u; (*s).cells[{name}] = {}; }}",
                self.value(Unsigned),
                self.value(Float)
            ),
            2 if !self.functions.is_empty() => {
                let function = self.rng.choice(&self.functions).unwrap().clone();
                format!(
                    "{{ let {name} = {function}(s, {}); {} = {name}; }}",
                    self.value(Float),
                    self.name_of(Float, true)
                )
            }
            3 if is_in_loop => format!(
                "if {} {{ {}; }}",
                self.value(Bool),
                self.rng.choice(["break", "continue"]).unwrap()
            ),
            4 if depth < 3 => {
                format!("if {} {{ return {}; }}", self.value(Bool), self.value(Float))
            }
            form if form < 8 => format!("{} = {};", self.name_of(ty, true), self.value(ty)),
            8 => format!("if {} {{\n{}}}", self.value(Bool), self.block(inner, is_in_loop)),
            9 | 10 => format!(
                "if {} {{\n{}}} else {{\n{}}}",
                self.value(Bool),
                self.block(inner, is_in_loop),
                self.block(inner, is_in_loop)
            ),
            11 => {
                let [a, b, c] = [(); 3].map(|()| self.block(inner.min(1), is_in_loop));
                format!(
                    "switch {} % 5u {{ case 0u, 3u: {{\n{a}}} default: {{\n{b}}} case 1u: {{\n{c}}} }}",
                    self.value(Unsigned)
                )
            }
            form => {
                let limit = if self.rng.bool() {
                    format!("{} % 4u", self.value(Unsigned))
                } else {
                    "3u".to_owned()
                };
                self.names.push((name.clone(), Unsigned, false));
                let (body, condition, last) =
                    (self.block(inner, true), self.value(Bool), self.statement_of_continuing());
                self.names.pop();
                match form {
                    12 => format!("for (var {name} = 0u; {name} < {limit}; {name}++) {{\n{body}}}"),
                    13 => format!(
                        "{{ var {name} = 0u; while {name} < 3u && {condition} {{ {name}++;\n{body}}} }}"
                    ),
                    _ => format!(
                        "{{ var {name} = 0u; loop {{\n{body}continuing {{ {name}++; {last} break if {name} > {limit}; }} }} }}"
                    ),
                }
            }
        }
    }

    fn statement_of_continuing(&mut self) -> String {
        format!("(*s).u += {};", self.value(Unsigned))
    }
}
