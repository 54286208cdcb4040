//! The scenes that are embedded in the library. They are ordinary scene files.

/// An embedded scene file.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// The name that [`Scene::load`](crate::Scene::load) knows it by.
    pub name: &'static str,
    /// The file's text.
    pub text: &'static str,
}

macro_rules! scenes {
    ($($name:literal),*) => {
        &[$(BuiltIn { name: $name, text: include_str!(concat!("../scenes/", $name, ".toml")) }),*]
    };
}

macro_rules! files {
    ($($path:literal),*) => { &[$(($path, include_bytes!(concat!("../scenes/", $path)))),*] };
}

/// Every built-in scene.
pub static BUILT_IN: &[BuiltIn] = scenes![
    "earth",
    "checker",
    "koch",
    "filtering",
    "mip-pyramid",
    "perspective",
    "anisotropy",
    "cobblestone",
    "earth-tbn",
    "shading",
    "soup-can",
    "light-map",
    "water",
    "flatland",
    "scene-graph",
    "z-fighting",
    "rotation",
    "edges",
    "msaa",
    "compressed",
    "cut-outs"
];

/// The files that the built-in scenes name, and their credits.
pub(crate) static FILES: &[(&str, &[u8])] = files![
    "compressed/astc-12x12.ktx2",
    "compressed/astc-4x4.ktx2",
    "compressed/basis.ktx2",
    "compressed/bc1.dds",
    "compressed/bc3.dds",
    "compressed/bc4.dds",
    "compressed/bc5.dds",
    "compressed/bc6h.dds",
    "compressed/bc7.dds",
    "compressed/cubes.dds",
    "compressed/eac.ktx2",
    "compressed/etc2-alpha.ktx2",
    "compressed/etc2.ktx2",
    "compressed/layers.dds",
    "cut-outs/fir.png",
    "earth/CREDITS.md",
    "earth/clouds.jpg",
    "earth/day.jpg",
    "earth/height.png",
    "earth/night.jpg",
    "earth/water.png",
    "teapot/CREDITS.md",
    "teapot/teapot.obj"
];

impl BuiltIn {
    /// What the scene shows, in one line.
    pub fn description(&self) -> String {
        let table: toml::Table = self.text.parse().expect("built-in scenes are valid");
        table["description"].as_str().expect("a description is text").to_owned()
    }
}
