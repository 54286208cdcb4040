//! The WGSL of a draw, which stirs a random choice of built-in inputs into its outputs.

use super::attachments::Attachments;
use super::geometry::{Shape, Viewport};
use super::state::State;
use crate::formats;
use crate::random::dice::Dice;

#[derive(Default)]
struct Fragment {
    extensions: Vec<&'static str>,
    inputs: Vec<&'static str>,
    outputs: Vec<String>,
    statements: Vec<String>,
}

pub fn source(
    dice: &mut Dice,
    attachments: &Attachments,
    shape: Shape,
    state: &State,
    viewport: &Viewport,
) -> String {
    let mut fragment = Fragment::default();
    // The plainest shaders take a rasterizer's fastest paths.
    let odds = dice.pick(&[0.0, 0.2, 0.4]);
    fragment.read_inputs(dice, odds, shape, state);
    fragment.act(dice, odds, attachments, state);
    fragment.write_depth_and_mask(dice, odds, state, viewport);
    fragment.write_colors(attachments, state);

    let clips = shape.is_clipped() && dice.chance(0.4);
    let (distances, distance) = if clips {
        fragment.extensions.push("clip_distances");
        ("@builtin(clip_distances) distances: array<f32, 2>", "array(1.0, clip_distance)")
    } else {
        ("", "")
    };
    dice.note("clip distances, and the fragment shader", (clips, &fragment.statements));

    let extensions: String =
        fragment.extensions.iter().map(|name| format!("enable {name};")).collect();
    format!(
        "{extensions}
        struct Marks {{ keys: atomic<u32>, pixel: u32 }}
        @group(0) @binding(0) var<uniform> uniforms: vec4u;
        @group(0) @binding(1) var<storage, read_write> marks: array<Marks>;
        var<immediate> immediates: vec4u;

        struct Vertex {{ @builtin(position) position: vec4f, @location(0) @interpolate(flat) key: u32, {distances} }}

        @vertex fn vertex(
            @builtin(vertex_index) index: u32,
            @builtin(instance_index) instance: u32,
            @location(0) position: vec4f,
            @location(1) clip_distance: f32,
            @location(2) key: u32,
            @location(3) shift: vec2f,
        ) -> Vertex {{
            let shifted = position + vec4f(shift * position.w, 0, 0);
            return Vertex(shifted, stir4(key, vec4u(index, instance, uniforms.x, immediates.x)), {distance});
        }}
        {}",
        fragment.entry_point()
    )
}

impl Fragment {
    fn stir(&mut self, value: &str) {
        self.statements.push(format!("key = stir(key, {value});"));
    }

    fn read_inputs(&mut self, dice: &mut Dice, odds: f32, shape: Shape, state: &State) {
        if dice.chance(odds) {
            self.stir("pixel_key(position)");
        }
        if dice.chance(odds) {
            self.inputs.push("@builtin(front_facing) is_front: bool");
            self.stir("u32(is_front)");
        }
        if dice.chance(odds / 2.0) {
            self.extensions.push("primitive_index");
            self.inputs.push("@builtin(primitive_index) primitive: u32");
            self.stir("primitive");
        }
        // Clipping may cut a triangle into several, each with a part of a pixel's samples.
        // The edges of an outline share pixels too, and may be drawn in any order.
        let has_fixed_mask =
            !shape.is_clipped() && shape != Shape::Outlines && state.multisample.mask == !0;
        if dice.chance(odds) {
            self.inputs.push("@builtin(sample_index) sample: u32");
            self.stir("sample");
        } else if has_fixed_mask && dice.chance(odds) {
            self.inputs.push("@builtin(sample_mask) coverage: u32");
            self.stir("coverage");
        }
    }

    /// Discards, and writes to memory before or after that.
    fn act(&mut self, dice: &mut Dice, odds: f32, attachments: &Attachments, state: &State) {
        let mut actions = Vec::new();
        if dice.chance(odds) {
            actions.push("if stir(key, pixel_key(position)) % 3u == 0u { discard; }".to_owned());
        }
        // A device need not shade a fragment that the pipeline's mask leaves no sample of.
        if state.multisample.mask == !0 && dice.chance(odds) {
            // With several samples, it may shade a fragment more than once.
            let update = if attachments.samples == 1 { "atomicAdd" } else { "atomicMax" };
            actions.push(format!(
                "let pixel = u32(position.y) * {}u + u32(position.x); \
                {update}(&marks[pixel].keys, key); \
                marks[pixel].pixel = pixel + 1u;",
                attachments.size[0]
            ));
        }
        dice.shuffle(&mut actions);
        self.statements.extend(actions);
    }

    fn write(&mut self, attributes: &str, name: &str, ty: &str, value: &str) {
        self.outputs.push(format!("{attributes} {name}: {ty}"));
        self.statements.push(format!("out.{name} = {value};"));
    }

    fn write_depth_and_mask(
        &mut self,
        dice: &mut Dice,
        odds: f32,
        state: &State,
        viewport: &Viewport,
    ) {
        if state.depth_stencil.as_ref().is_some_and(|state| state.format.has_depth_aspect())
            && dice.chance(odds)
        {
            // Vulkan clamps to the viewport's range only with unclipped depth.
            let [near, far] =
                if state.primitive.unclipped_depth { [0.0, 1.0] } else { viewport.depths };
            let depth = format!("{near:?} + {:?} * fractions(~key, 8u).x", far - near);
            self.write("@builtin(frag_depth)", "depth", "f32", &depth);
        }
        if state.multisample.count > 1
            && !state.multisample.alpha_to_coverage_enabled
            && dice.chance(odds)
        {
            self.write("@builtin(sample_mask)", "mask", "u32", "spread(~key).y");
        }
    }

    fn write_colors(&mut self, attachments: &Attachments, state: &State) {
        if state.is_dual_source() {
            self.extensions.push("dual_source_blending");
            self.write("@location(0) @blend_src(0)", "color0", "vec4f", "fractions(key, 1u)");
            self.write("@location(0) @blend_src(1)", "second", "vec4f", "fractions(key + 1u, 1u)");
            return;
        }
        for (location, target) in state.targets.iter().enumerate() {
            let Some(target) = target else { continue };
            let [r, g, b, a] = formats::bits(target.format).map(|bits| 32 - bits);
            let scalar = formats::scalar(target.format);
            let value = match scalar {
                "f32" => format!("fractions(key + {location}u, {}u)", attachments.parts()),
                _ => format!(
                    "bitcast<vec4<{scalar}>>(spread(key + {location}u)) >> vec4u({r}, {g}, {b}, {a})"
                ),
            };
            self.write(
                &format!("@location({location})"),
                &format!("color{location}"),
                &format!("vec4<{scalar}>"),
                &value,
            );
        }
        if state.multisample.alpha_to_coverage_enabled {
            // Which samples an alpha between these covers is the device's choice.
            self.statements.push("out.color0.a = round(out.color0.a);".to_owned());
        }
    }

    /// Nothing, if the shader would do nothing.
    fn entry_point(&self) -> String {
        if self.statements.is_empty() {
            return String::new();
        }
        let (inputs, outputs, statements) =
            (self.inputs.join(", "), self.outputs.join(", "), self.statements.join("\n"));
        let (structure, result, body) = if outputs.is_empty() {
            (String::new(), "", statements)
        } else {
            (
                format!("struct Fragment {{ {outputs} }}"),
                "-> Fragment",
                format!("var out: Fragment; {statements} return out;"),
            )
        };
        format!(
            "{structure}
            @fragment fn fragment(
                @builtin(position) position: vec4f, @location(0) @interpolate(flat) vertex_key: u32, {inputs}
            ) {result} {{
                var key = stir4(stir(vertex_key, uniforms.w), immediates);
                {body}
            }}"
        )
    }
}
