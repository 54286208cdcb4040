//! Showing an input of a material in place of its colour.

choice! {
    /// What a material puts in the frame. All but its colour are stored linearly: a half is 128.
    pub enum Show {
        /// Its colour.
        Color,
        /// u as red and v as green.
        Uv,
        /// The depth that it stores, as grey.
        Depth,
        /// Its normal map, as it is stored.
        NormalMap,
    }
}
