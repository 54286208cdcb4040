//! The optional conversions.

#[cfg(feature = "serde")]
#[test]
fn a_sampler_reads_and_writes_with_serde() {
    use texmath::{AddressMode, Format, Sampler};

    let sampler = crate::support::random_sampler(&mut fastrand::Rng::with_seed(1));
    let read = |text: &str| serde_json::from_str::<Sampler>(text);
    assert_eq!(read(&serde_json::to_string(&sampler).unwrap()).unwrap(), sampler);
    let expected = Sampler { address_w: AddressMode::Mirror, ..Sampler::default() };
    assert_eq!(read(r#"{"address_w": "mirror"}"#).unwrap(), expected);
    assert!(read(r#"{"adress_u": "clamp"}"#).unwrap_err().to_string().contains("address_u"));
    assert_eq!(serde_json::to_string(&Format::Rgba8Srgb).unwrap(), r#""rgba8-srgb""#);
}

#[cfg(feature = "image")]
#[test]
fn every_kind_of_image_keeps_its_colours() {
    use image::{DynamicImage, Rgba32FImage};
    use texmath::glam::Vec4;
    use texmath::{ColorSpace, Texture2d};

    use crate::reference::srgb_to_linear;
    use crate::support::{SRGB_STORAGE, assert_near};

    let mut rng = fastrand::Rng::with_seed(2);
    let source =
        DynamicImage::from(Rgba32FImage::from_fn(5, 3, |_, _| [(); 4].map(|()| rng.f32()).into()));
    let images: [DynamicImage; 10] = [
        source.to_luma8().into(),
        source.to_luma_alpha8().into(),
        source.to_rgb8().into(),
        source.to_rgba8().into(),
        source.to_luma16().into(),
        source.to_luma_alpha16().into(),
        source.to_rgb16().into(),
        source.to_rgba16().into(),
        source.to_rgb32f().into(),
        source.clone(),
    ];
    for (index, image) in images.iter().enumerate() {
        for space in [ColorSpace::Linear, ColorSpace::Srgb] {
            let texture = Texture2d::from_image(image, space).unwrap();
            assert_eq!(
                texture.format().bytes_per_texel(),
                usize::from(image.color().bytes_per_pixel())
            );
            let is_encoded = space == ColorSpace::Srgb && index < 8;
            for (actual, given) in texture.to_image(0).pixels().zip(image.to_rgba32f().pixels()) {
                let given = Vec4::from(given.0).as_dvec4();
                let expected =
                    if is_encoded { given.map(srgb_to_linear).with_w(given.w) } else { given };
                assert_near(actual.0.into(), expected, SRGB_STORAGE, &texture);
            }
        }
    }
    assert!(Texture2d::from_image(&DynamicImage::new_rgb8(0, 3), ColorSpace::Srgb).is_err());
}

#[cfg(feature = "wgpu-types")]
mod wgpu {
    use texmath::{ColorSpace, Filter, Format, Sampler};
    use wgpu_types::TextureFormat;

    type Descriptor = wgpu_types::SamplerDescriptor<()>;

    #[test]
    fn samplers_convert_both_ways() {
        let mut rng = fastrand::Rng::with_seed(3);
        let anisotropic = Sampler { max_anisotropy: 8, ..Sampler::TRILINEAR_REPEAT };
        for sampler in
            (0..100).map(|_| crate::support::random_border_sampler(&mut rng)).chain([anisotropic])
        {
            assert_eq!(Sampler::from(&Descriptor::from(sampler)), sampler);
        }
        assert_eq!(Descriptor::from(Sampler::default()), Descriptor::default());

        let mag_filter = Filter::Nearest;
        let valid =
            Descriptor::from(Sampler { mag_filter, lod_min: 5.0, lod_max: 2.0, ..anisotropic });
        assert_eq!(
            (valid.anisotropy_clamp, valid.lod_min_clamp, valid.lod_max_clamp),
            (1, 2.0, 2.0)
        );
    }

    #[test]
    fn formats_convert_where_a_gpu_has_them() {
        for &format in Format::ALL {
            let theirs = TextureFormat::try_from(format.for_gpu()).unwrap();
            assert_eq!(Format::try_from(theirs), Ok(format.for_gpu()));
            let ours = format.for_gpu();
            // wgpu gives no size for a depth of the GPU's choice, or for two aspects at once.
            let bytes =
                theirs.block_copy_size(None).unwrap_or(if ours.has_stencil() { 8 } else { 4 });
            assert_eq!(
                (bytes as usize, theirs.block_dimensions(), theirs.has_stencil_aspect()),
                (ours.bytes_per_texel(), ours.block_size().into(), ours.has_stencil())
            );
            let name = |text: String| text.to_lowercase().replace(['{', '}', ' ', ':', ','], "");
            let words = [
                "unorm", "blockb", "channel", "ufloat", "float", "signed", "rgba", "rgb", "rg", "r",
            ];
            let [a, b] = [format!("{theirs:?}"), format!("{ours:?}")]
                .map(|text| words.iter().fold(name(text), |text, word| text.replace(word, "")));
            assert_eq!(a, b);
            assert_eq!(
                theirs.remove_srgb_suffix() != theirs,
                ours.color_space() == ColorSpace::Srgb
            );
        }
        let error = TextureFormat::try_from(Format::Rgb8Srgb).unwrap_err();
        assert_eq!(error.to_string(), "wgpu has no Rgb8Srgb textures: convert to Rgba8Srgb");
        assert!(Format::try_from(TextureFormat::NV12).is_err());
    }
}
