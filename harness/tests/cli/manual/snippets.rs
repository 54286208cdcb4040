//! The manual's Rust, word for word, with the values that it takes as given.

use std::error::Error;

use gpurender::wgpu::{self, util::DeviceExt};
use texmath::glam::{UVec3, Vec2, Vec4};
use texmath::{AnyTexture, Container, Format, Region, Texture2dArray, TextureCube};

pub fn assert_is_here(snippet: &str) {
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    let tests = [
        include_str!("snippets.rs"),
        include_str!("../../../../cpuraster/wgpu/tests/adapter/screenshot.rs"),
    ];
    let is_here = tests.iter().any(|text| squeezed(text).contains(&squeezed(snippet)));
    assert!(is_here, "no test has this:\n{snippet}");
}

mod my_renderer {
    pub fn draw(scene: &str, width: u32, height: u32) -> Vec<u8> {
        let scene = assets::Scene::load(scene, &[]).unwrap();
        let shot = harness::Shot::new(&scene, [width, height].into(), 0.0).unwrap();
        harness::Cpu::default().render(&shot).bytes().to_vec()
    }
}

#[test]
fn the_floor_is_drawn_right() -> Result<(), harness::Error> {
    harness::Check::new("checker").size(640, 360).time(1.5).verify()?;
    Ok(())
}

#[test]
fn my_renderer_draws_koch() {
    let pixels: Vec<u8> = my_renderer::draw("koch", 640, 360);
    harness::Check::new("koch").size(640, 360).bytes(pixels).verify().unwrap();
}

#[test]
fn a_pixel_is_explained() -> Result<(), Box<dyn Error>> {
    let explanation = harness::Check::new("checker").size(320, 180).explain(160, 150)?;
    println!("{explanation}");
    assert!(!explanation.cause().fails());
    Ok(())
}

#[test]
#[rustfmt::skip]
fn a_pass_is_judged() -> Result<(), Box<dyn Error>> {
    let (mut rasterizer, pass) = (cpuraster::Rasterizer::default(), cpuraster::Pass::default());
    let mut gpu_frame = cpuraster::Frame::new(8, 8)?;
    rasterizer.render(&pass, &mut gpu_frame);

    let verdict = harness_judge::judge(&mut rasterizer, &pass, &harness_judge::Precision::COMMON, gpu_frame)?;
    assert!(verdict.passes(), "{verdict}");
    Ok(())
}

#[test]
#[rustfmt::skip]
fn a_texture_is_sampled_and_uploaded() -> Result<(), Box<dyn Error>> {
    let (width, height, bytes) = (4, 4, [255; 64]);
    let ([uv, uv_dx, uv_dy], uvs, mut colors) = ([Vec2::ZERO, Vec2::X, Vec2::Y], [Vec2::ONE], [Vec4::ZERO]);
    let gpurender::Gpu { device, queue, .. } = harness::Adapter::shared()?.gpu().clone();

    use texmath::{ColorSpace, Sampler, Texture2d};

    let texture = Texture2d::from_rgba8(width, height, &bytes, ColorSpace::Srgb)?.with_mipmaps();
    let color = texture.sample_level(&Sampler::TRILINEAR_REPEAT, [0.25, 0.5], 1.5);

    let sampler = Sampler { max_anisotropy: 16, ..Sampler::TRILINEAR_REPEAT };
    let sharp = texture.sample_grad(&sampler, uv, uv_dx, uv_dy);

    texture.sample_slice(&Sampler::BILINEAR_CLAMP, &uvs, 0.0, &mut colors)?;
    assert!([color, sharp, colors[0]].iter().all(|it| it.abs_diff_eq(Vec4::ONE, 1e-5)));

    let sampler = device.create_sampler(&Sampler::TRILINEAR_REPEAT.into());

    let texture = texture.to_format(texture.format().for_gpu())?;
    let bytes: Vec<u8> = (0..texture.level_count()).flat_map(|level| texture.level_bytes(level)).collect();
    let order = wgpu::util::TextureDataOrder::MipMajor;
    let uploaded = device.create_texture_with_data(&queue, &texture.wgpu_descriptor()?, order, &bytes);
    assert_eq!(uploaded.mip_level_count(), 3);
    drop(sampler);
    Ok(())
}

#[test]
#[rustfmt::skip]
fn a_container_is_read() -> Result<(), Box<dyn Error>> {
    let mut bytes = include_bytes!("../../../../assets/scenes/compressed/cubes.dds").to_vec();
    // Its header's count of cubes.
    bytes[140] = 1;

    let sky = TextureCube::from_container(&bytes)?;

    let file = Container::open(&bytes)?;   // Reads the header alone
    println!("{:?} {:?} {}", file.dimension(), file.format(), file.extent());
    let texture: AnyTexture = file.decode()?;
    assert_eq!(texture.format(), sky.format());
    Ok(())
}

#[test]
#[rustfmt::skip]
fn a_texture_is_viewed_and_written() -> Result<(), Box<dyn Error>> {
    use texmath::{Sampler, Texture2d};
    let array = Texture2dArray::from_levels(4, 4, 6, Format::R8, &[&[0; 96]])?.with_mipmaps();
    let cube = TextureCube::from_levels(1, Format::R8, &[&[0, 0, 0, 255, 0, 0]])?;
    let mut texture = Texture2d::from_levels(2, 1, Format::R8, &[&[0, 0]])?;
    let ([x, y, level], color) = ([1, 0, 0], Vec4::ONE);
    let (origin, size, bytes, bytes_per_row) = (UVec3::ZERO, UVec3::ONE, [7], 1);

    let layer: Texture2d = array.view(2.., 5..6)?;   // Levels from 2 on, of layer 5
    let face: Texture2d = cube.view(.., 3..4)?;      // Layers count faces, as in WebGPU

    texture.store([x, y, 0], level, color)?;
    texture.write(Region { level, origin, size }, &bytes, bytes_per_row)?;
    assert_eq!((layer.level_count(), texture.level_bytes(0)), (1, vec![7, 255]));
    assert_eq!(face.sample_level(&Sampler::NEAREST_CLAMP, [0.5, 0.5], 0.0).x, 1.0);
    Ok(())
}

#[test]
#[rustfmt::skip]
fn a_compute_shader_is_dispatched() -> Result<(), Box<dyn Error>> {
    use cpuraster::Dispatcher;
    use cpuraster::wgsl::{Bindings, ComputeShader};

    let text = "
        @group(0) @binding(0) var<storage, read_write> numbers: array<u32>;

        @compute @workgroup_size(64) fn square(@builtin(global_invocation_id) id: vec3u) {
            if id.x < arrayLength(&numbers) { numbers[id.x] *= numbers[id.x]; }
        }";
    let shader = ComputeShader::new("square.wgsl", text, "square")?;
    let mut numbers = [1u32, 2, 3];
    let mut bindings = Bindings::default().with(0, 0, &mut numbers[..]);
    Dispatcher::default().dispatch(&shader, &mut bindings, [1, 1, 1])?;
    assert_eq!(numbers, [1, 4, 9]);
    Ok(())
}
