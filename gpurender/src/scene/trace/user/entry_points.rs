//! The WGSL of entry points that trace, and call a user's own.

use naga::common::wgsl::{ToWgsl, TryToWgsl, TypeContext};
use naga::{Binding, BuiltIn, Function, Handle, Module, Type, TypeInner};

/// The names of the new entry points.
pub const OUTER: [&str; 2] = ["tm_trace_vertex", "tm_trace_fragment"];
/// The functions that they call, whose places the user's entry points are to take.
pub const INNER: [&str; 2] = ["tm_trace_own_vertex", "tm_trace_own_fragment"];

/// An input or an output of a stage.
struct Leaf<'a> {
    binding: &'a Binding,
    ty: Handle<Type>,
    /// What follows the name of the value that it is part of.
    path: String,
}

/// The WGSL of [`OUTER`] and [`INNER`], for a `module` with these two stages.
pub fn wgsl(module: &Module, [vertex, fragment]: [&Function; 2], has_masks: bool) -> String {
    let passed = outputs(module, vertex);
    let free = passed.iter().filter_map(|leaf| location(leaf.binding)).max().map_or(0, |at| at + 1);
    let added = format!(
        "@location({free}) @interpolate(flat, either) source: vec2u, \
         @location({}) barycentrics: vec3f",
        free + 1
    );
    [
        stand_in(module, INNER[0], vertex),
        stand_in(module, INNER[1], fragment),
        vertex_stage(module, vertex, &added),
        fragment_stage(module, fragment, &added, has_masks),
    ]
    .concat()
}

fn vertex_stage(module: &Module, own: &Function, added: &str) -> String {
    let mut inputs = Inputs::new(module, own);
    let index = inputs.built_in(BuiltIn::VertexIndex, "u32");
    let instance = inputs.built_in(BuiltIn::InstanceIndex, "u32");
    let (mut fields, mut values) = (String::new(), String::new());
    for (number, leaf) in outputs(module, own).iter().enumerate() {
        fields += &declaration(module, leaf, &format!("out{number}"));
        values += &format!("own{}, ", leaf.path);
    }
    let Inputs { parameters, arguments, .. } = inputs;
    format!(
        "struct TmTracePassed {{ {fields}{added} }}
        @vertex fn {}({parameters}) -> TmTracePassed {{
            let own = {}({arguments});
            return TmTracePassed({values}vec2u({instance}, {index}), tm_trace_corner({index}));
        }}\n",
        OUTER[0], INNER[0]
    )
}

fn fragment_stage(module: &Module, own: &Function, added: &str, has_masks: bool) -> String {
    let mut inputs = Inputs::new(module, own);
    let at = inputs.built_in(BuiltIn::Position { invariant: false }, "vec4f");
    let mask = if has_masks { inputs.built_in(BuiltIn::SampleMask, "u32") } else { "0u".into() };
    let outputs = outputs(module, own);
    let output = |is_it: &dyn Fn(&Binding) -> bool| {
        outputs.iter().find(|leaf| is_it(leaf.binding)).map(|leaf| format!("own{}", leaf.path))
    };
    let color = output(&|binding| location(binding) == Some(0)).unwrap_or("vec4f()".into());
    let (ty, end) = match output(&|binding| *binding == Binding::BuiltIn(BuiltIn::FragDepth)) {
        Some(depth) => ("TmTracedWithDepth", format!("tm_trace_end({color}, {depth}), {depth}")),
        None => ("TmTraced", format!("tm_trace_end({color}, {at}.z)")),
    };
    let (Inputs { parameters, arguments, .. }, keep) =
        (inputs, if outputs.is_empty() { "" } else { "let own = " });
    format!(
        "@fragment fn {}({parameters}{added}) -> {ty} {{
            tm_trace_begin(source, {mask}, barycentrics, {at});
            {keep}{}({arguments});
            return {ty}({end});
        }}\n",
        OUTER[1], INNER[1]
    )
}

/// A plain function with the signature of `own`.
fn stand_in(module: &Module, name: &str, own: &Function) -> String {
    let type_name = |ty| module.to_ctx().type_to_string(ty);
    let arguments = own.arguments.iter().enumerate();
    let parameters: String =
        arguments.map(|(index, each)| format!("in{index}: {}, ", type_name(each.ty))).collect();
    match own.result.as_ref().map(|result| type_name(result.ty)) {
        Some(ty) => format!("fn {name}({parameters}) -> {ty} {{ return {ty}(); }}\n"),
        None => format!("fn {name}({parameters}) {{}}\n"),
    }
}

/// A stage's inputs, one by one. Each built-in may be taken only once.
struct Inputs {
    parameters: String,
    /// What puts them together again.
    arguments: String,
    built_ins: Vec<(Option<&'static str>, String)>,
}

impl Inputs {
    fn new(module: &Module, own: &Function) -> Self {
        let mut inputs =
            Self { parameters: String::new(), arguments: String::new(), built_ins: Vec::new() };
        for (outer, argument) in own.arguments.iter().enumerate() {
            let mut names = String::new();
            for (inner, leaf) in leaves(module, argument.ty, &argument.binding).iter().enumerate() {
                let name = format!("in{outer}_{inner}");
                inputs.parameters += &declaration(module, leaf, &name);
                names += &format!("{name}, ");
                inputs
                    .built_ins
                    .extend(leaf.binding.to_built_in().map(|it| (it.try_to_wgsl(), name)));
            }
            inputs.arguments +=
                &format!("{}({names}), ", module.to_ctx().type_to_string(argument.ty));
        }
        inputs
    }

    /// The parameter that holds a built-in. It is added if there is none.
    fn built_in(&mut self, wanted: BuiltIn, ty: &str) -> String {
        let word = wanted.try_to_wgsl();
        if let Some((_, name)) = self.built_ins.iter().find(|(taken, _)| *taken == word) {
            return name.clone();
        }
        let word = word.unwrap_or_default();
        self.parameters += &format!("@builtin({word}) in_{word}: {ty}, ");
        format!("in_{word}")
    }
}

fn location(binding: &Binding) -> Option<u32> {
    if let Binding::Location { location, .. } = binding { Some(*location) } else { None }
}

fn outputs<'a>(module: &'a Module, own: &'a Function) -> Vec<Leaf<'a>> {
    own.result.iter().flat_map(|result| leaves(module, result.ty, &result.binding)).collect()
}

fn leaves<'a>(module: &'a Module, ty: Handle<Type>, binding: &'a Option<Binding>) -> Vec<Leaf<'a>> {
    let TypeInner::Struct { members, .. } = &module.types[ty].inner else {
        return binding.iter().map(|binding| Leaf { binding, ty, path: String::new() }).collect();
    };
    let leaf = |member: &'a naga::StructMember| {
        let path = format!(".{}", member.name.as_ref()?);
        Some(Leaf { binding: member.binding.as_ref()?, ty: member.ty, path })
    };
    members.iter().filter_map(leaf).collect()
}

fn declaration(module: &Module, leaf: &Leaf, name: &str) -> String {
    let attributes = match *leaf.binding {
        Binding::BuiltIn(BuiltIn::Position { invariant: true }) => {
            "@builtin(position) @invariant".into()
        }
        Binding::BuiltIn(other) => format!("@builtin({})", other.try_to_wgsl().unwrap_or_default()),
        Binding::Location { location, interpolation: Some(interpolation), sampling, .. } => {
            let sampling = sampling.map(ToWgsl::to_wgsl).unwrap_or_default();
            format!("@location({location}) @interpolate({}, {sampling})", interpolation.to_wgsl())
        }
        Binding::Location { location, .. } => format!("@location({location})"),
    };
    format!("{attributes} {name}: {}, ", module.to_ctx().type_to_string(leaf.ty))
}
