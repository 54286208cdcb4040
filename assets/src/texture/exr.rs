//! OpenEXR files. The `image` crate reads only those with plain R, G and B channels, and renderers also
//! write luminance, depth, and layers such as `ViewLayer.Combined.R`.

use std::collections::HashSet;
use std::io::Cursor;

use exr::error::{Error, Result};
use exr::meta::MetaData;
use exr::meta::header::Header;
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Text, Vec2, read};
use image::Rgba32FImage;
use texmath::glam::UVec2;

/// A file whose header has been read.
pub struct Exr<'a> {
    bytes: &'a [u8],
    /// Of the display window, or of the stored pixels if those are more.
    pub area: u64,
    pub size: UVec2,
    /// The display window's corner, from that of the stored pixels.
    corner: Vec2<i32>,
    /// The names of the channels that are red, green, blue and alpha. A grey image has only the first of the colours.
    channels: [Text; 4],
    is_grey: bool,
}

impl<'a> Exr<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let headers = MetaData::read_from_buffered(bytes, false)?.headers;
        let flat = || headers.iter().filter(|header| !header.deep);
        let named = |header: &Header| {
            Vec::from_iter(header.channels.list.iter().map(|it| it.name.to_string()))
        };
        let ranked = flat().filter_map(|header| Some((choose(&named(header))?, header)));
        let Some(((_, layer, colors), header)) = ranked.min_by_key(|((rank, ..), _)| *rank) else {
            let names = flat().flat_map(named).take(20).collect::<Vec<_>>().join(", ");
            let message = format!(
                "its channels are [{names}], but R, G and B, or Y, Z or a single one are read"
            );
            return Err(Error::NotSupported(message.into()));
        };
        let window = header.shared_attributes.display_window;
        let name = |index: usize| {
            let suffix = if index == 3 { Some("A") } else { colors.get(index).map(String::as_str) };
            // No channel has a name like this, so the default is read.
            let absent = || format!("absent {index}");
            let name = suffix.map(|suffix| format!("{layer}{suffix}"));
            let is_taken = index == 3 && colors == ["A"];
            Text::new_or_panic(name.filter(|_| !is_taken).unwrap_or_else(absent))
        };
        Ok(Self {
            bytes,
            area: window.size.area().max(header.layer_size.area()) as u64,
            size: UVec2::new(window.size.0 as u32, window.size.1 as u32),
            corner: window.position - header.own_attributes.layer_position,
            channels: [0, 1, 2, 3].map(name),
            is_grey: colors.len() == 1,
        })
    }

    /// The display window, as it is stored: premultiplied, and clear where it has no pixels.
    pub fn decode(self) -> Result<Rgba32FImage> {
        let Self { size, corner, is_grey, channels: [red, green, blue, alpha], .. } = self;
        let channels = read().no_deep_data().largest_resolution_level().specific_channels();
        let channels =
            channels.required(red).optional(green, 0.0).optional(blue, 0.0).optional(alpha, 1.0);
        let put =
            move |image: &mut Rgba32FImage, at: Vec2<usize>, (r, g, b, a): (f32, f32, f32, f32)| {
                let Vec2(x, y) = at.to_i32() - corner;
                if let Some(pixel) = image.get_pixel_mut_checked(x as u32, y as u32) {
                    pixel.0 = if is_grey { [r, r, r, a] } else { [r, g, b, a] };
                }
            };
        let pixels = channels.collect_pixels(|_, _| Rgba32FImage::new(size.x, size.y), put);
        let image =
            pixels.first_valid_layer().all_attributes().from_buffered(Cursor::new(self.bytes))?;
        Ok(image.layer_data.channel_data.pixels)
    }
}

/// The rank of the best fit among `names`, its layer with its dot, and its colour channels.
fn choose(names: &[String]) -> Option<([usize; 2], String, Vec<String>)> {
    const SETS: [&[&str]; 4] = [&["R", "G", "B"], &["R", "G"], &["Y"], &["Z"]];
    let known: HashSet<_> = names.iter().map(String::as_str).collect();
    let fit = |name: &String| {
        let (layer, own) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
        let has = |channel: &str| known.contains(&*format!("{layer}{channel}"));
        let is_alone = names.len() == 1 + usize::from(own != "A" && has("A"));
        let found = SETS.iter().position(|set| set[0] == own && set.iter().all(|it| has(it)));
        let (kind, colors) = match found {
            Some(kind) => (kind, SETS[kind].to_vec()),
            None => is_alone.then(|| (SETS.len(), vec![own]))?,
        };
        // Of Blender's layers, this is the picture.
        let place =
            if layer.is_empty() { 0 } else { 2 - usize::from(layer.ends_with("Combined.")) };
        Some(([kind, place], layer.to_owned(), colors.into_iter().map(String::from).collect()))
    };
    names.iter().filter_map(fit).min()
}
