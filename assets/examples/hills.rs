//! Writes a large model to measure with: `hills TRIANGLES TEXTURE_WIDTH FILE.glb`.

#[path = "../tests/assets/gltf_file.rs"]
mod gltf_file;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, triangles, width, path] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: hills TRIANGLES TEXTURE_WIDTH FILE.glb".into());
    };
    Ok(std::fs::write(path, gltf_file::Gltf::hills(triangles.parse()?, width.parse()?).glb())?)
}
