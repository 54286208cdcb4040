// The glow around a planet. It grows with the depth at which the line of sight passes through the shell.

fn atmosphere_vertex(vertex: Vertex, instance: Instance) -> Placed {
    return place(instance, vertex.position, vertex.normal);
}

fn atmosphere_color(varyings: Placed) -> vec4f {
    let to_eye = tm_normalize(frame.eye - varyings.position);
    let normal = tm_normalize(varyings.normal);
    name3(NAME_normal, normal);
    let closest = normal - to_eye * dot(normal, to_eye);
    let depth = saturate((1.0 - length(closest)) / material.thickness);
    let lit = saturate(dot(closest, toward_sun()) + 0.25);
    return vec4f(material.color, depth * depth * depth * lit * lit);
}
