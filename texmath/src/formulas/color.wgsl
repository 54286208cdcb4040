fn tm_linear_to_srgb(linear: f32) -> f32 {
    let c = saturate(linear);
    return select(1.055 * pow(max(c, 0.0031308), 1.0 / 2.4) - 0.055, c * 12.92, c <= 0.0031308);
}

fn tm_srgb_to_linear(srgb: f32) -> f32 {
    let c = saturate(srgb);
    return select(pow((c + 0.055) / 1.055, 2.4), c / 12.92, c <= 0.04045);
}
