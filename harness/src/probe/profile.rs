//! How large each of a renderer's errors may be, and where those sizes come from.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use gpurender::{Gpu, GpuError};
use harness_judge::Precision;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::sizes;
use crate::output::{OutputError, OutputFile};

/// The version of a profile's file. Sizes are added without a new one.
pub const FILE_VERSION: u64 = 1;

/// The size of each error source that a frame is judged with. `docs/profiles.md` describes each.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// Where the sizes come from.
    pub source: ProfileSource,
    /// The sizes.
    pub precision: Precision,
    /// A line for each size in which the adapter is worse than the specifications allow.
    /// Such a size is capped at the specifications' limit.
    pub violations: Vec<String>,
    /// The sizes that its file lacks, which are those of [`common`](Self::common).
    pub missing: Vec<String>,
}

/// Where a [`Profile`] comes from. It displays as what `--profile` takes, or as `probed`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProfileSource {
    /// [`Profile::probe`].
    Probed,
    /// [`Profile::specification`].
    Specification,
    /// [`Profile::common`].
    Common,
    /// [`Profile::load`].
    ProfileFile(PathBuf),
}

/// A profile's file that cannot be read, or does not hold a profile.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the profile {}: {reason}", .path.display())]
pub struct ProfileError {
    path: PathBuf,
    reason: String,
}

impl Profile {
    /// The loosest that the specifications allow. Many a bug passes under it.
    pub fn specification() -> Self {
        Self::new(ProfileSource::Specification, Precision::SPECIFICATION)
    }

    /// For a frame from an unknown renderer with 8 sub-pixel bits.
    pub fn common() -> Self {
        Self::new(ProfileSource::Common, Precision::COMMON)
    }

    /// Measures `gpu` with small shaders that have nothing to do with any scene.
    pub fn probe(gpu: &Gpu) -> Result<Self, GpuError> {
        Ok(Self::new(ProfileSource::Probed, sizes::measure(gpu)?))
    }

    /// Reads what `harness probe --json` printed.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ProfileError> {
        let path = path.as_ref();
        let (sizes, missing) =
            read(path).map_err(|reason| ProfileError { path: path.into(), reason })?;
        Ok(Self { missing, ..Self::new(ProfileSource::ProfileFile(path.into()), sizes) })
    }

    /// Writes the sizes as a file that [`load`](Self::load) reads.
    pub(crate) fn save(&self, path: &Path) -> Result<(), OutputError> {
        let file = json!({ "version": FILE_VERSION, "precision": self.precision });
        OutputFile::check(path)?.write(format!("{file:#}\n").as_bytes())
    }

    /// A sentence for each violation of the specifications, and one for any missing sizes.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let outside = |what| format!("The adapter is outside the specification: {what}.");
        let missing = (!self.missing.is_empty()).then(|| {
            format!("The profile lacks these, and takes common's: {}.", self.missing.join(", "))
        });
        self.violations.iter().map(outside).chain(missing)
    }

    fn new(source: ProfileSource, mut precision: Precision) -> Self {
        let mut violations = Vec::new();
        for ((name, size), (_, limit)) in
            precision.sizes_mut().into_iter().zip(Precision::SPECIFICATION.sizes())
        {
            if size.is_nan() || *size > limit {
                violations.push(format!(
                    "{name} is {size:.2e}, but the specification allows {limit:.2e}"
                ));
                *size = limit;
            }
        }
        Self { source, precision, violations, missing: Vec::new() }
    }
}

/// The keys of a profile's file that are read. The others are only for people.
#[derive(Deserialize)]
#[serde(expecting = "an object, as `harness probe --json` prints")]
struct ProfileFile {
    version: u64,
    /// Another version may hold anything here.
    #[serde(default)]
    precision: Value,
}

/// The sizes in a file, and the names of those that it lacks.
fn read(path: &Path) -> Result<(Precision, Vec<String>), String> {
    if !path.is_file() {
        return Err("it is not `spec`, `common` or a file".into());
    }
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    let file: ProfileFile = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
        .map_err(|error| error.to_string())?;
    if file.version != FILE_VERSION {
        return Err(format!(
            "its version is {}, and this harness reads {FILE_VERSION}",
            file.version
        ));
    }
    let Value::Object(given) = file.precision else {
        return Err(
            "it has no `precision` with sizes in it, as `harness probe --json` prints".into()
        );
    };

    let mut all = json!(Precision::COMMON);
    let names = all.as_object().into_iter().flat_map(|all| all.keys());
    let missing = names.filter(|&name| !given.contains_key(name)).cloned().collect();
    for (name, value) in given {
        if all[&name].is_number() && !value.as_f64().is_some_and(|size| size >= 0.0) {
            return Err(format!("{name} must be a number from 0 up, not {value}"));
        }
        all[name] = value;
    }
    Ok((serde_json::from_value(all).map_err(|error| error.to_string())?, missing))
}

impl fmt::Display for ProfileSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Probed => f.write_str("probed"),
            Self::Specification => f.write_str("spec"),
            Self::Common => f.write_str("common"),
            Self::ProfileFile(path) => path.display().fmt(f),
        }
    }
}

impl Serialize for ProfileSource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_outside_the_specification_is_reported_and_not_accommodated() {
        let [mut sizes, mut limited] = [Precision::COMMON; 2];
        (sizes.texel, sizes.encode, limited.texel, limited.encode) =
            (0.25, f32::NAN, 1.0 / 16.0, 1.0);
        let profile = Profile::new(ProfileSource::Probed, sizes);
        assert_eq!(profile.precision, limited);
        assert_eq!(profile.violations.len(), 2);
        assert!(profile.violations[0].starts_with("texel is 2.50e-1"));
    }
}
