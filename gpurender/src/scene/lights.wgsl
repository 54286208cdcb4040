// Summing a material's lights at a point.

override LIGHT_COUNT: u32;
// A bit for each light that shines on the material, that has a position, and that has a cone.
override SHINING: u32;
override PLACED: u32;
override SPOTS: u32;
// The index of the material's sun among the lights; past the last if it has none.
override SUN: u32;
override SHINY: bool;
// Whether a receiver's normal is in its frame's tangent space, where the other directions are taken.
override IN_TANGENT_SPACE: bool;

// Where light is gathered.
struct Receiver {
    position: vec3f,
    to_eye: vec3f,
    normal: vec3f,
    frame: TmFrame,
    // The share of the sun's light that arrives.
    sunlight: f32,
}

// The direction toward light `index`, and in w the share of it that arrives at `position`.
fn arriving(index: u32, position: vec3f, sunlight: f32) -> vec4f {
    let light = frame.lights[index];
    let bit = 1u << index;
    var to_light = light.position.xyz;
    var strength = select(1.0, sunlight, index == SUN);
    if (PLACED & bit) != 0u {
        let offset = to_light - position;
        let distance = length(offset);
        to_light = tm_normalize(offset);
        strength = tm_attenuation(distance, light.radius) * tm_range_window(distance, light.cone.z);
    }
    if (SPOTS & bit) != 0u {
        strength *= tm_spot_falloff(to_light, light.axis.xyz, light.cone.x, light.cone.y);
    }
    return vec4f(to_light, strength);
}

// The light that is scattered, and the light that is reflected as highlights.
fn gather_light(receiver: Receiver) -> mat2x3f {
    var to_eye = receiver.to_eye;
    if IN_TANGENT_SPACE {
        to_eye = tm_to_tangent_space(receiver.frame, to_eye);
    }
    var scattered = vec3f();
    var reflected = vec3f();
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        if (SHINING & (1u << index)) != 0u {
            let light = arriving(index, receiver.position, receiver.sunlight);
            var to_light = light.xyz;
            if IN_TANGENT_SPACE {
                to_light = tm_to_tangent_space(receiver.frame, to_light);
            }
            let color = frame.lights[index].color * light.w;
            scattered += color * tm_diffuse(receiver.normal, to_light);
            if SHINY {
                reflected += color * tm_specular(receiver.normal, to_light, to_eye, material.shininess);
            }
        }
    }
    return mat2x3f(scattered, reflected);
}
