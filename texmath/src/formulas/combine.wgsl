fn tm_modulate(fragment: vec4f, texel: vec4f) -> vec4f {
    return fragment * texel;
}

fn tm_decal(fragment: vec4f, texel: vec4f) -> vec4f {
    return vec4f(mix(fragment.xyz, texel.xyz, texel.w), fragment.w);
}

fn tm_composite(fragment: vec4f, texel: vec4f) -> vec4f {
    let alpha = texel.w + fragment.w * (1.0 - texel.w);
    let share = texel.w / max(alpha, 1.17549435e-38);
    return vec4f(mix(fragment.xyz, texel.xyz, share), alpha);
}
