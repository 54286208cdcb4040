// Colours and a texture, with no lighting.

override FOOTPRINT_FROM_MESH: bool;
// Whether cells stand in for pixels.
override HAS_CELLS: bool;

struct UnlitVaryings {
    clip: vec4f,
    color: vec4f,
    // uv and the mesh's footprint.
    uv: vec3f,
}

fn unlit_vertex(vertex: Vertex, instance: Instance) -> UnlitVaryings {
    let clip = place(instance, vertex.position, vec3f()).clip;
    let color = vertex.color * vec4f(material.color, material.opacity);
    let uv = vec3f(vertex.uv, vertex.second_uv.x);
    return UnlitVaryings(clip, color, uv);
}

fn divide(over_w: vec3f, least: f32) -> vec2f {
    return over_w.xy / max(over_w.z, least);
}

// uv at the centre of the cell that `pixel` is in, and its change from edge to edge of that cell.
fn cell_uv(over_w: vec3f, pixel: vec2f, side: f32) -> Gradient {
    let to_centre = (floor(pixel / side) + 0.5) * side - pixel;
    let centre = over_w + dpdx(over_w) * to_centre.x + dpdy(over_w) * to_centre.y;
    let across = dpdx(over_w) * (side / 2.0);
    let down = dpdy(over_w) * (side / 2.0);
    let least = over_w.z / 16.0;
    return Gradient(
        divide(centre, least),
        divide(centre + across, least) - divide(centre - across, least),
        divide(centre + down, least) - divide(centre - down, least),
    );
}

fn unlit_uv(varyings: UnlitVaryings) -> Gradient {
    let values = varyings.uv;
    if HAS_CELLS {
        // (u, v, 1) over w is linear on the screen.
        return cell_uv(vec3f(values.xy, 1.0) * varyings.clip.w, varyings.clip.xy, material.cell_side.x);
    }
    if FOOTPRINT_FROM_MESH {
        return Gradient(values.xy, vec2f(values.z * material.map_scales[COLOR].z, 0.0), vec2f());
    }
    return gradient(values.xy);
}

fn unlit_color(varyings: UnlitVaryings) -> vec4f {
    let color = varyings.color;
    let uv = unlit_uv(varyings);
    name4(NAME_vertex_color, color);
    name2(NAME_uv, uv.value);
    if SHOW == SHOW_UV {
        return vec4f(uv.value, 0.0, 1.0);
    }
    if HAS_COLOR_MAP {
        return combine(color, sample_map(color_map, color_sampler, COLOR, uv));
    }
    return color;
}
