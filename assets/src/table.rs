//! Declaring the tables of a scene file.

/// A table whose keys are names that the file chooses.
pub type Named<T> = std::collections::BTreeMap<String, T>;

/// A table whose keys all have a default, which follows each type. Any other key is refused.
macro_rules! table {
    (
        $(#[$outer:meta])*
        pub struct $Name:ident { $($(#[$inner:meta])* $key:ident: $Type:ty = $default:expr,)* }
    ) => {
        $(#[$outer])*
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields, expecting = "a table")]
        #[non_exhaustive]
        pub struct $Name { $($(#[$inner])* pub $key: $Type,)* }

        impl Default for $Name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }
    };
}

/// A key's value that is one of a few words.
macro_rules! choice {
    ($(#[$outer:meta])* pub enum $Name:ident { $($(#[$inner:meta])* $Word:ident,)* }) => {
        $(#[$outer])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum $Name { $($(#[$inner])* $Word,)* }
    };
}
