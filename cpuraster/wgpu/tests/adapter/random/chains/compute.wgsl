// Each invocation stores what its neighbour sampled, and each workgroup adds its keys to a sum.

@group(0) @binding(2) var<storage, read_write> sums: array<atomic<u32>, 4>;
@group(0) @binding(3) var image: Image;

const COUNT = WORKGROUP.x * WORKGROUP.y;
var<workgroup> keys: array<u32, COUNT>;
var<workgroup> sum: atomic<u32>;

@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) index: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    keys[index] = sampled_key(id.xy);
    atomicAdd(&sum, keys[index]);
    workgroupBarrier();

    if all(id.xy < textureDimensions(image)) {
        textureStore(image, id.xy, fractions(keys[(index + 1u) % COUNT], 1u));
    }
    if index == 0u {
        atomicAdd(&sums[group.x % 4u], stir(atomicLoad(&sum), groups.x + groups.y));
    }
}
